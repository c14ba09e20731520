package dev.colonnade.cassandra;

import colonnade.shaded.com.datastax.oss.protocol.internal.Frame;
import colonnade.shaded.com.datastax.oss.protocol.internal.Message;
import colonnade.shaded.com.datastax.oss.protocol.internal.request.Execute;
import colonnade.shaded.com.datastax.oss.protocol.internal.request.query.QueryOptions;
import colonnade.shaded.com.datastax.oss.protocol.internal.response.result.DefaultRows;
import colonnade.shaded.com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import colonnade.shaded.io.netty.buffer.Unpooled;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes a node page as oddly as the protocol allows: each page of a prepared SELECT is short, and
 * comes after an empty one.
 */
final class ShortPageRelay extends Relay {
  /** The paging state of an empty page is this, then the state that it was asked with. */
  private static final long MARK = 0x8badf00d_8badf00dL;

  private final int pageSize;
  private final AtomicInteger emptyPages = new AtomicInteger();

  ShortPageRelay(HostAndPort node, int pageSize) throws IOException {
    super(node);
    this.pageSize = pageSize;
  }

  int emptyPages() {
    return emptyPages.get();
  }

  @Override
  void pass(byte[] request, Socket client, Socket server) throws IOException {
    Frame frame = AS_SERVER.decode(Unpooled.wrappedBuffer(request));
    // The driver does without the metadata only of a prepared statement that gives rows.
    if (!(frame.message instanceof Execute query && query.options.skipMetadata)) {
      write(server, request);
      return;
    }
    ByteBuffer state =
        query.options.pagingState == null ? ByteBuffer.allocate(0) : query.options.pagingState;
    if (state.remaining() >= Long.BYTES && state.getLong(state.position()) == MARK) {
      state.position(state.position() + Long.BYTES);
      Message capped = capped(query, state.hasRemaining() ? state : null);
      write(
          server,
          AS_CLIENT.encode(Frame.forRequest(4, frame.streamId, false, Frame.NO_PAYLOAD, capped)));
    } else {
      ByteBuffer marked =
          ByteBuffer.allocate(Long.BYTES + state.remaining()).putLong(MARK).put(state).flip();
      Message empty = new DefaultRows(new RowsMetadata(0, marked, null, null), new ArrayDeque<>());
      emptyPages.incrementAndGet();
      write(
          client,
          AS_SERVER.encode(
              Frame.forResponse(4, frame.streamId, null, Frame.NO_PAYLOAD, List.of(), empty)));
    }
  }

  private Execute capped(Execute query, ByteBuffer state) {
    QueryOptions asked = query.options;
    return new Execute(
        query.queryId,
        new QueryOptions(
            asked.consistency,
            asked.positionalValues,
            asked.namedValues,
            asked.skipMetadata,
            Math.min(asked.pageSize, pageSize),
            state,
            asked.serialConsistency,
            asked.defaultTimestamp,
            asked.keyspace,
            asked.nowInSeconds));
  }
}
