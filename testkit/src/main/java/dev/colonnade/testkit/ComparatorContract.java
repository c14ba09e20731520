package dev.colonnade.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cut;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Checks the laws of {@link ColumnComparator} on every pair of some values.
 *
 * <pre>{@code
 * class VersionTypeTest extends ComparatorContract<String> {
 *   protected ColumnComparator<String> comparator() { return new VersionType(); }
 *   protected List<String> ascending() { return List.of("0", "1", "1.0", "1.9", "1.10"); }
 * }
 * }</pre>
 */
public abstract class ComparatorContract<T> {
  /** For subclasses. */
  protected ComparatorContract() {}

  /** Returns the comparator under test. */
  protected abstract ColumnComparator<T> comparator();

  /** Returns awkward values, each greater than the one before. */
  protected abstract List<T> ascending();

  /** Returns any further valid values, in any order: random ones, and other spellings. */
  protected List<T> others() {
    return List.of();
  }

  /** Returns values that the comparator must refuse. */
  protected List<T> invalid() {
    return List.of();
  }

  private List<T> values() {
    return ImmutableList.copyOf(Iterables.concat(ascending(), others()));
  }

  private byte[] encode(T value, Direction direction) {
    KeyWriter out = new KeyWriter();
    direction.encode(comparator(), value, out);
    return out.toByteArray();
  }

  @Test
  final void comparesAsListed() {
    List<T> values = ascending();
    assertTrue(values.size() >= 2, "an order needs at least two values to show");
    for (int i = 0; i < values.size(); i++) {
      for (int j = 0; j < values.size(); j++) {
        assertEquals(
            Integer.signum(i - j),
            Integer.signum(comparator().compare(values.get(i), values.get(j))),
            values.get(i) + " against " + values.get(j));
      }
    }
  }

  @Test
  final void acceptsValidValuesOnly() {
    values().forEach(comparator()::validate);
    for (T value : invalid()) {
      assertThrows(
          IllegalArgumentException.class,
          () -> comparator().validate(value),
          value + " should be refused");
    }
  }

  @Test
  final void bytesSortAsValuesAndNoneIsAPrefix() {
    List<T> values = values();
    ColumnComparator<T> comparator = comparator();
    for (Direction direction : Direction.values()) {
      List<byte[]> encoded = values.stream().map(value -> encode(value, direction)).toList();
      for (int i = 0; i < values.size(); i++) {
        for (int j = 0; j < values.size(); j++) {
          T left = values.get(i);
          T right = values.get(j);
          int order =
              Integer.signum(comparator.compare(left, right))
                  * (direction == Direction.ASC ? 1 : -1);
          assertEquals(
              order,
              Integer.signum(Arrays.compareUnsigned(encoded.get(i), encoded.get(j))),
              () -> "the bytes of " + left + " against " + right + ", " + direction);
          assertFalse(
              order != 0 && Cut.startsWith(encoded.get(i), encoded.get(j)),
              () -> "the bytes of " + left + " start with those of " + right);
        }
      }
    }
  }

  @Test
  final void readsBackExactlyWhatItWrote() {
    for (Direction direction : Direction.values()) {
      for (T value : values()) {
        byte[] bytes = encode(value, direction);
        byte[] followed = Cut.join(bytes, bytes);
        KeyReader in = new KeyReader(followed);
        T decoded = direction.decode(comparator(), in);
        assertEquals(bytes.length, in.position(), () -> "the bytes read for " + value);
        assertEquals(comparator() instanceof ColumnComparator.Decodable<T> ? value : null, decoded);
        direction.skip(comparator(), in);
        assertEquals(followed.length, in.position(), () -> "the bytes skipped for " + value);
      }
    }
  }

  /** Returns the type by which a schema names the comparator. A plug-in must be registered. */
  protected FieldType type() {
    return FieldType.named(comparator().name());
  }

  @Test
  final void ordersTheColumnsOfAStore() {
    assertTrue(type().sortsAs(comparator()), "the name finds another comparator");
    KeyField field = new KeyField(Name.of("value"), type(), Direction.DESC);
    FamilySchema family =
        new FamilySchema(
            QualifiedName.of("main", "sample"),
            List.of(),
            null,
            List.of(field),
            0,
            TupleFormat.NONE,
            0);
    try (Store store = Store.inMemory(Schema.empty().with(family))) {
      Row row = store.family("sample").row();
      ascending().forEach(value -> row.put(ColumnKey.of(value)));
      assertEquals(
          Lists.reverse(Lists.transform(ascending(), ColumnKey::of)),
          row.read(Slice.all()).stream().map(Column::name).toList());
    }
  }
}
