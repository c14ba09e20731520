package dev.colonnade.internal.derive;

import com.google.common.collect.Iterables;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredTuples;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that no statement reads, in which a view keeps what it needs to follow its sources. A key
 * is a few byte strings, each written as BytesType writes it, so the first of them make a prefix. A
 * value is one more, the state.
 */
public record StateTable(Layout layout) {
  static final byte[] EMPTY = {};

  private static final TupleFormat STATE =
      TupleFormat.of(List.of(Field.nullable(Name.of("state"), KeyFunctions.BYTES)));
  private static final byte[] NO_STATE = Tuple.empty().toBytes();

  /** Returns the layout of one whose keys have these parts. The first is the row key. */
  public static FamilySchema schema(QualifiedName view, String... parts) {
    List<KeyField> fields =
        Stream.of(parts)
            .map(part -> new KeyField(Name.of(part), KeyFunctions.BYTES, Direction.ASC))
            .toList();
    return schema(view, fields, 1);
  }

  /** Returns the layout of one for the rows of a stage, whose keys have types. */
  static FamilySchema schema(QualifiedName view, List<KeyField> identity, int keySize) {
    return new FamilySchema(
        view,
        identity.subList(0, keySize),
        null,
        identity.subList(keySize, identity.size()),
        0,
        STATE,
        0);
  }

  /** Returns some byte strings, any of which may be missing, as the item of a step. */
  static byte[] pack(byte[] @Nullable ... parts) {
    return key(
        Stream.of(parts)
            .map(part -> part == null ? EMPTY : Cut.join(new byte[] {1}, part))
            .toArray(byte[][]::new));
  }

  static List<byte @Nullable []> unpack(byte[] item) {
    List<byte @Nullable []> parts = new ArrayList<>();
    for (KeyReader in = new KeyReader(item); in.hasRemaining(); ) {
      byte[] part = in.readTerminated();
      parts.add(part.length == 0 ? null : Arrays.copyOfRange(part, 1, part.length));
    }
    return parts;
  }

  /** Returns whether a table is one of these. */
  @SuppressWarnings("ReferenceEquality") // An equal format could be that of a view.
  public static boolean is(Layout layout) {
    return layout.schema().format() == STATE;
  }

  /** Returns a key, or the start of some. */
  public static byte[] key(byte[]... parts) {
    KeyWriter out = new KeyWriter();
    for (byte[] part : parts) {
      out.writeTerminated(part);
    }
    return out.toByteArray();
  }

  /** Returns one of the parts of a key. */
  public static byte[] part(byte[] key, int index) {
    return new KeyReader(key, lengthOf(key, index)).readTerminated();
  }

  /** Returns the start of a key that has its first {@code parts}. */
  static byte[] prefix(byte[] key, int parts) {
    return Arrays.copyOf(key, lengthOf(key, parts));
  }

  private static int lengthOf(byte[] key, int parts) {
    KeyReader in = new KeyReader(key);
    for (int i = 0; i < parts; i++) {
      in.skipTerminated();
    }
    return in.position();
  }

  static byte[] payloadOf(byte[] state) {
    return state.length == 0 ? NO_STATE : Tuple.of(Bytes.copyOf(state)).toBytes();
  }

  static byte[] stateOf(Cell cell) {
    return StoredTuples.at(cell.payload(), STATE).get(0) instanceof Bytes state
        ? state.toByteArray()
        : EMPTY;
  }

  void put(byte[] key, byte[] state, Derivation.Output out) {
    out.replace(
        layout,
        null,
        new Cell(key, out.timestamp(), Cell.NEVER, payloadOf(state)),
        out.timestamp());
  }

  void remove(byte[] key, Derivation.Output out) {
    out.replace(layout, new Cell(key, 0, Cell.NEVER, EMPTY), null, out.timestamp());
  }

  /** Adds a key that has no state, or removes it. */
  void set(byte[] key, boolean present, Derivation.Output out) {
    if (present) {
      put(key, EMPTY, out);
    } else {
      remove(key, out);
    }
  }

  @Nullable Cell first(Span span, Derivation.Output out) {
    return Iterables.getFirst(
        out.reader().cells().read(layout.table(), span, /* reversed= */ false, 1).cells(), null);
  }
}
