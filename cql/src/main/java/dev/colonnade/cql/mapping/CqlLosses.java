package dev.colonnade.cql.mapping;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what the CQL table of a family or view cannot hold, and what its writers have to know. */
public final class CqlLosses {
  private CqlLosses() {}

  public static List<String> of(FamilySchema layout, CqlMapping table) {
    List<String> notes = new ArrayList<>();
    for (KeyField field : layout.key()) {
      addLoss(field.name(), field.type(), notes);
      if (field.direction() == Direction.DESC) {
        notes.add(
            "'" + field.name() + "' loses its DESC: partitions come in the order of their tokens");
      }
      if (field.type().kind() == Kind.DECIMAL) {
        notes.add(
            "'"
                + field.name()
                + "' must be written with one scale: 1.0 and 1.00 are two partitions");
      }
    }
    CqlMapping.Column last = Iterables.getLast(table.partition());
    Bucket bucket = layout.bucket();
    if (bucket != null) {
      notes.add(
          "'"
              + last.storedName()
              + "' is the bucket: write the start of the "
              + bucket.unit()
              + " of '"
              + bucket.field()
              + "', in UTC");
    } else if (last.role() == CqlMapping.Role.SHARD) {
      notes.add(
          "'" + last.storedName() + "' is there because CQL needs a partition key: always write 0");
    }
    layout.columnName().forEach(field -> addLoss(field.name(), field.type(), notes));
    if (layout.superDepth() > 0) {
      notes.add(
          "a supercolumn is the records that share "
              + Wording.list(
                  Lists.transform(
                      table.clustering().subList(0, layout.superDepth()),
                      CqlMapping.Column::name)));
    }
    TupleFormat format = layout.format();
    for (Field field : format.fields()) {
      addLoss(field.name(), field.type(), notes);
      if (field.defaultValue() != null) {
        notes.add(
            "'" + field.name() + "' loses its DEFAULT " + Values.toLiteral(field.defaultValue()));
      }
    }
    if (format.open()) {
      notes.add(
          "'"
              + Iterables.getLast(table.regular()).storedName()
              + "' holds the unnamed fields, as a JSON array");
    }
    if (format.fieldCount() != 0) {
      notes.add("field_count = " + format.fieldCount() + " is not enforced");
    }
    return notes;
  }

  private static void addLoss(Name field, FieldType type, List<String> notes) {
    String loss = lossOf(type);
    if (loss != null) {
      notes.add(
          "'" + field + "' is " + type + ", written as " + CqlMapping.typeOf(type) + ": " + loss);
    }
  }

  private static @Nullable String lossOf(FieldType type) {
    return switch (type.kind()) {
      case NUMBER -> "it holds no NaN or infinity";
      case DATETIME -> "it keeps milliseconds, and no zone";
      case ARRAY, MAP ->
          type.elements().isPresent()
              ? lossOf(type.elements().get().values())
              : "write JSON, or choose a collection with the type of its elements";
      case SCALAR, ANY -> "no column holds values of several types, so encode them";
      default -> {
        if (type.collation().isPresent()) {
          yield "it compares by code point, without the collation";
        }
        boolean plugIn =
            type.isOrdered()
                && !type.isParsedText()
                && !Comparators.builtIn().contains(type.order().comparator());
        yield plugIn ? "it compares as that, without the plug-in" : null;
      }
    };
  }
}
