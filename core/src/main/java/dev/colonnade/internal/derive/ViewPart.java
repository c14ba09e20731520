package dev.colonnade.internal.derive;

import com.google.common.collect.Lists;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The records of a family that have nulls in just these fields of a view's column name. The view
 * itself is the part with none. The others are hidden tables, in the same order without those
 * fields, so that a SELECT on the family can merge them in last, whichever way it reads.
 *
 * @param nulls in the order of the column name
 */
public record ViewPart(List<Name> nulls, FamilySchema schema) {
  /**
   * The parts double with each nullable field, so a view with more of those has none but itself.
   */
  private static final int MOST_NULLABLE = 3;

  /** Returns the parts of a view, itself first. */
  public static List<ViewPart> of(FamilySchema view, FamilySchema family) {
    List<Name> nullable =
        view.columnName().stream()
            .map(KeyField::name)
            .filter(field -> family.field(field).nullable())
            .toList();
    List<ViewPart> parts = new ArrayList<>(List.of(new ViewPart(List.of(), view)));
    // In a unique view, the records with nulls could not be told apart.
    boolean hasParts = nullable.size() <= MOST_NULLABLE && view.identifies(family);
    for (int bits = 1; hasParts && bits < 1 << nullable.size(); bits++) {
      int mask = bits;
      parts.add(
          without(
              view,
              IntStream.range(0, nullable.size())
                  .filter(i -> (mask >> i & 1) != 0)
                  .mapToObj(nullable::get)
                  .toList()));
    }
    return parts;
  }

  /** Returns whether it has its nulls as values, for want of any other field. */
  public boolean holdsItsNulls() {
    return !nulls.isEmpty() && schema.has(nulls.get(0));
  }

  private static ViewPart without(FamilySchema view, List<Name> nulls) {
    Bucket bucket = view.bucket();
    // A table needs a field, so where none would be left, the nulls are its values.
    TupleFormat format =
        nulls.size() < view.fields().size()
            ? view.format()
            : TupleFormat.of(
                Lists.transform(
                    nulls, each -> new Field(each, view.field(each).type(), true, null)));
    return new ViewPart(
        nulls,
        new FamilySchema(
            view.name(),
            view.key(),
            bucket == null || nulls.contains(bucket.field()) ? null : bucket,
            view.columnName().stream().filter(field -> !nulls.contains(field.name())).toList(),
            0,
            format,
            0));
  }
}
