package dev.colonnade;

import com.google.common.collect.Lists;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.schema.KeyField;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A family and a checked row key: what every read and write of a row starts from. Immutable. */
final class RowAddress {
  private final Family family;
  private final Layout checkedBy;
  private final List<Object> key;

  /** A time in the one bucket that this row is confined to, or null. */
  private final @Nullable Object bucket;

  RowAddress(Family family, List<Object> components) {
    Layout layout = family.layout();
    int size = layout.keySize();
    boolean namesBucket = layout.bucketSource() >= 0 && components.size() == size + 1;
    if (!namesBucket) {
      checkCount("row key", layout.schema().key(), components, family);
    }
    this.family = family;
    this.checkedBy = layout;
    this.key = layout.accept(0, namesBucket ? components.subList(0, size) : components);
    this.bucket = namesBucket ? layout.bucketStart(components.get(size)) : null;
  }

  Family family() {
    return family;
  }

  RecordStore records() {
    return family.records();
  }

  /**
   * Returns the present layout, which is refused if the family has been made anew with other keys.
   */
  Layout layout() {
    Layout layout = family.layout();
    if (layout != checkedBy) {
      checkCount("row key", layout.schema().key(), key, family);
      boolean isSameKey =
          layout.table().id() == checkedBy.table().id()
              || layout.schema().keyNames().equals(checkedBy.schema().keyNames());
      if (!isSameKey || !layout.accept(0, key).equals(key)) {
        throw new InvalidInputException(
            "the key of '" + family.name().name() + "' has other fields or types now",
            "get the row again");
      }
    }
    return layout;
  }

  List<Object> key() {
    return key;
  }

  /** Returns the key, and the bucket if it names one. */
  RowKey rowKey() {
    return new RowKey(Stream.concat(key.stream(), Stream.ofNullable(bucket)).toArray());
  }

  @Nullable Object bucket() {
    return bucket;
  }

  /** Returns the order bytes with which the keys of this row's cells start. */
  byte[] prefix(Layout layout) {
    byte[] fields = layout.bytesOf(0, key);
    return bucket == null ? fields : Cut.join(fields, layout.bucketBytesOf(bucket));
  }

  Selection selection() {
    Selection row = Selection.startingWith(key);
    return bucket == null ? row : row.within(Span.of(prefix(layout())));
  }

  /** Returns the accepted row key and column name. */
  List<Object> identityOf(ColumnKey name) {
    Layout layout = layout();
    checkCount("column name", layout.schema().columnName(), name.components(), family);
    List<Object> identity = new ArrayList<>(key);
    identity.addAll(layout.accept(key.size(), name.components()));
    if (bucket != null && !Cut.startsWith(layout.keyOf(identity), prefix(layout))) {
      throw new InvalidInputException(
          "column " + name + " is not in this row's time bucket",
          "leave the bucket out of the row key");
    }
    return identity;
  }

  private static void checkCount(
      String what, List<KeyField> fields, List<Object> given, Family family) {
    if (given.size() != fields.size()) {
      throw new InvalidInputException(
          "a "
              + what
              + " of '"
              + family.name().name()
              + "' has "
              + Wording.count(fields.size(), "component")
              + ", not "
              + given.size(),
          fields.isEmpty()
              ? "give none"
              : "give " + Wording.list(Lists.transform(fields, KeyField::name)));
    }
  }

  @Override
  public String toString() {
    return family + " " + rowKey();
  }
}
