package dev.colonnade.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;

import colonnade.shaded.com.datastax.oss.protocol.internal.Frame;
import colonnade.shaded.com.datastax.oss.protocol.internal.request.Batch;
import colonnade.shaded.com.datastax.oss.protocol.internal.request.Execute;
import colonnade.shaded.com.datastax.oss.protocol.internal.request.Prepare;
import colonnade.shaded.com.datastax.oss.protocol.internal.response.result.Rows;
import colonnade.shaded.io.netty.buffer.Unpooled;
import com.google.common.base.Splitter;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.AtomicLongMap;
import dev.colonnade.cassandra.driver.Address;
import dev.colonnade.modeler.cost.Cost;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts what a store asks of a node, by the CQL that it sends and the rows that come back. */
final class MeteringRelay extends Relay {
  private static final Pattern TABLE = Pattern.compile("(?:FROM|INTO|UPDATE) \\S+\\.(\\S+)");

  private final Map<HashCode, String> prepared = new ConcurrentHashMap<>();
  private final Set<List<Object>> awaited = ConcurrentHashMap.newKeySet();
  private final Set<List<Object>> opened = ConcurrentHashMap.newKeySet();
  private final AtomicLongMap<String> counts = AtomicLongMap.create();
  private volatile boolean isWriting;

  MeteringRelay(String place) throws IOException {
    super(Address.parse(place).nodes().get(0));
  }

  /**
   * The pages of one read count as one partition. A write, and the steps after it, read no pages.
   */
  Cost costOf(Runnable statement, boolean writes) {
    counts.clear();
    opened.clear();
    isWriting = writes;
    statement.run();
    return new Cost(
        0,
        counts.get("partitions"),
        counts.get("records"),
        counts.get("written"),
        counts.get("commits"));
  }

  @Override
  @SuppressWarnings("deprecation") // A prepared statement goes by its MD5.
  void pass(byte[] request, Socket client, Socket server) throws IOException {
    Frame frame = AS_SERVER.decode(Unpooled.wrappedBuffer(request));
    if (frame.message instanceof Prepare prepare) {
      prepared.put(Hashing.md5().hashString(prepare.cqlQuery, UTF_8), prepare.cqlQuery);
    } else if (frame.message instanceof Execute execute) {
      count(
          cqlOf(execute.queryId),
          execute.options.positionalValues,
          List.of(client, frame.streamId));
    } else if (frame.message instanceof Batch batch) {
      batch.queriesOrIds.forEach(each -> count(cqlOf(each), List.of(), List.of()));
    }
    write(server, request);
  }

  /**
   * The requests to the protocol's own tables are the parts of a commit, and the schedule of
   * expiries is polled all the time.
   */
  private void count(String cql, List<ByteBuffer> values, List<Object> request) {
    Matcher found = TABLE.matcher(cql);
    String table = found.find() ? found.group(1) : "colonnade_";
    if (table.contains("colonnade_")) {
      counts.addAndGet("commits", cql.contains(" IF ") ? 1 : 0);
    } else if (!cql.startsWith("SELECT")) {
      counts.incrementAndGet("written");
    } else if (!table.contains("expiries")) {
      int equalities = Splitter.on(" = ?").splitToList(cql).size() - 1;
      boolean isNew = opened.add(List.of(table, values.subList(0, equalities)));
      counts.addAndGet("partitions", isNew || isWriting ? 1 : 0);
      awaited.add(request);
    }
  }

  private String cqlOf(Object queryOrId) {
    return queryOrId instanceof byte[] id
        ? prepared.getOrDefault(HashCode.fromBytes(id), "")
        : queryOrId.toString();
  }

  @Override
  void answer(byte[] response, Socket client) throws IOException {
    Frame frame = AS_CLIENT.decode(Unpooled.wrappedBuffer(response));
    if (awaited.remove(List.of(client, frame.streamId)) && frame.message instanceof Rows rows) {
      counts.addAndGet("records", rows.getData().size());
    }
    super.answer(response, client);
  }
}
