package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lists the expiring records of a family by the second at which they go. A sorted copy expires with
 * its record, but a total, a joined row or a claim on a unique key has to be told. All the families
 * that need this share one table.
 *
 * @param view the newest of the views that need it
 */
public record Schedule(QualifiedName view, Layout source, StateTable table) implements Derivation {
  /** The layout of that table. */
  public static final FamilySchema SCHEMA =
      StateTable.schema(
          new QualifiedName(Schema.SYSTEM, Name.of("expiries")), "second", "table", "record");

  /**
   * One item of the list. It may be out of date, if its family was not followed for a while.
   *
   * @param table the number of the family's table
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Item(long second, int table, byte[] record) {
    /** Reads the key of a cell of the list. */
    public static Item of(byte[] key) {
      return new Item(
          Longs.fromByteArray(StateTable.part(key, 0)) ^ Long.MIN_VALUE,
          Ints.fromByteArray(StateTable.part(key, 1)),
          StateTable.part(key, 2));
    }
  }

  /** Returns the keys of the items of this second and later ones. */
  public static Span from(long second) {
    return new Span(Cut.before(StateTable.key(bytesOf(second))), Span.ALL.end());
  }

  private static byte[] bytesOf(long second) {
    return Longs.toByteArray(second ^ Long.MIN_VALUE);
  }

  @Override
  public List<Layout> targets() {
    return List.of(table.layout());
  }

  @Override
  public void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out) {
    long was = before == null ? Cell.NEVER : before.expiresAt();
    long is = after == null ? Cell.NEVER : after.expiresAt();
    if (was != is && was != Cell.NEVER) {
      table.set(keyOf(requireNonNull(before)), /* present= */ false, out);
    }
    if (was != is && is != Cell.NEVER) {
      table.set(keyOf(requireNonNull(after)), /* present= */ true, out);
    }
  }

  private byte[] keyOf(StoredRecord record) {
    return StateTable.key(
        bytesOf(record.expiresAt()), Ints.toByteArray(source.table().id()), record.cell().key());
  }

  @Override
  public Audit audit(RecordReader reader, Supplier<Path> scratch) {
    return new Audit() {
      private long missing;

      @Override
      public void expect(StoredRecord record) {
        if (record.expiresAt() != Cell.NEVER
            && reader.cells().get(table.layout().table(), keyOf(record)) == null) {
          missing++;
        }
      }

      @Override
      public long finish(Consumer<String> problems) {
        if (missing > 0) {
          problems.accept(
              "it would not hear of the expiry of "
                  + Wording.count(missing, "record")
                  + " of '"
                  + source.schema().name().name()
                  + "'");
        }
        return 0;
      }
    };
  }
}
