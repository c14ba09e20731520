package dev.colonnade.cassandra;

import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.PrimitiveCodec;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.result.DefaultRows;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands on loopback before a node, and makes it page as oddly as the protocol allows: each page of
 * a prepared SELECT is short, and comes after an empty one. It speaks version 4 of the protocol.
 */
final class ShortPageRelay implements AutoCloseable {
  private static final PrimitiveCodec<ByteBuf> PRIMITIVES =
      new ByteBufPrimitiveCodec(new UnpooledByteBufAllocator(/* preferDirect= */ false));
  private static final FrameCodec<ByteBuf> AS_SERVER =
      FrameCodec.defaultServer(PRIMITIVES, Compressor.none());
  private static final FrameCodec<ByteBuf> AS_CLIENT =
      FrameCodec.defaultClient(PRIMITIVES, Compressor.none());

  /** The paging state of an empty page is this, then the state that it was asked with. */
  private static final long MARK = 0x8badf00d_8badf00dL;

  private interface Work {
    void run() throws IOException;
  }

  private final HostAndPort node;
  private final int pageSize;
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger emptyPages = new AtomicInteger();

  ShortPageRelay(HostAndPort node, int pageSize) throws IOException {
    this.node = node;
    this.pageSize = pageSize;
    repeat(listener, this::accept);
  }

  HostAndPort address() {
    return HostAndPort.fromParts(
        listener.getInetAddress().getHostAddress(), listener.getLocalPort());
  }

  int emptyPages() {
    return emptyPages.get();
  }

  private void accept() throws IOException {
    Socket client = listener.accept();
    Socket server = new Socket(node.getHost(), node.getPort());
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    repeat(server, () -> pass(read(client), client, server));
    repeat(client, () -> write(client, read(server)));
  }

  /** Repeats {@code work} on a thread until its socket is closed, and then closes {@code other}. */
  private void repeat(AutoCloseable other, Work work) {
    var unused =
        threads.submit(
            () -> {
              try (other) {
                while (true) {
                  work.run();
                }
              }
            });
  }

  private void pass(byte[] request, Socket client, Socket server) throws IOException {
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

  private static byte[] read(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    byte[] header = new byte[FrameCodec.V3_ENCODED_HEADER_SIZE];
    in.readFully(header);
    return Bytes.concat(
        header, in.readNBytes(ByteBuffer.wrap(header).getInt(header.length - Integer.BYTES)));
  }

  private void write(Socket socket, ByteBuf frame) throws IOException {
    write(socket, ByteBufUtil.getBytes(frame));
  }

  private synchronized void write(Socket socket, byte[] frame) throws IOException {
    socket.getOutputStream().write(frame);
  }

  /** Connections that are open end with their clients. */
  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }
}
