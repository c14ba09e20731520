package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.google.common.io.FileBackedOutputStream;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.errors.Wording;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The changes of a transaction that touches no key twice, which go to a temporary file when they
 * are many.
 */
final class Spool implements Pending {
  private static final int MEMORY = 4 << 20;

  private final FileBackedOutputStream bytes = new FileBackedOutputStream(MEMORY);
  private final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes));
  private final Map<Integer, Table> tables = new HashMap<>();
  private long groups;

  @Override
  public void add(List<Change> together) {
    try {
      out.writeInt(together.size());
      for (Change change : together) {
        Cell cell = change.cell();
        tables.put(change.table().id(), change.table());
        out.write(
            ByteBuffer.allocate(28 + cell.key().length + cell.payload().length)
                .putInt(change.table().id())
                .putInt(cell.key().length)
                .put(cell.key())
                .putLong(cell.timestamp())
                .putLong(cell.expiresAt())
                .putInt(cell.payload().length)
                .put(cell.payload())
                .array());
      }
      groups++;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void drain(Consumer<Collection<Change>> sink) {
    try {
      out.flush();
      try (DataInputStream in = new DataInputStream(bytes.asByteSource().openBufferedStream())) {
        for (long i = 0; i < groups; i++) {
          List<Change> together = new ArrayList<>();
          for (int left = in.readInt(); left > 0; left--) {
            Table table = requireNonNull(tables.get(in.readInt()));
            together.add(
                new Change(
                    table, new Cell(readBytes(in), in.readLong(), in.readLong(), readBytes(in))));
          }
          sink.accept(together);
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    byte[] read = new byte[in.readInt()];
    in.readFully(read);
    return read;
  }

  private static StoreUnavailableException failure(IOException e) {
    return new StoreUnavailableException(
        "cannot keep the records in "
            + System.getProperty("java.io.tmpdir")
            + " until they are sent: "
            + Wording.reason(e),
        "make room there, or name another directory with -Djava.io.tmpdir in JAVA_OPTS",
        e);
  }

  @Override
  public void close() {
    try {
      bytes.reset();
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
