package dev.colonnade.ddl.dialect;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.errors.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes one family or view as a CQL table, and notes what the table cannot hold. */
final class CqlTableWriter {
  private final List<String> notes = new ArrayList<>();
  private final List<String> columns = new ArrayList<>();
  private final List<String> partition = new ArrayList<>();
  private final List<String> clustering = new ArrayList<>();
  private final List<String> order = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final FamilySchema layout;
  private final int ttl;

  CqlTableWriter(Schema schema, Definition definition) {
    layout = schema.schemaOf(definition.name());
    layout.fieldNames().forEach(name -> taken.add(name.toString().toLowerCase(Locale.ROOT)));
    if (definition instanceof ViewSchema view) {
      notes.addAll(ViewUpkeep.of(view, schema));
    }
    ttl = schema.familyOf(definition.name()).ttl();
    addRowKey();
    addColumnName();
    addValue();
  }

  List<String> notes() {
    return notes;
  }

  /** Returns the CREATE TABLE, given the table's name as CQL spells it. */
  String create(String name) {
    List<String> key = Lists.newArrayList("(" + String.join(", ", partition) + ")");
    key.addAll(clustering);
    List<String> options = new ArrayList<>();
    if (layout.columnName().stream().anyMatch(field -> field.direction() == Direction.DESC)) {
      options.add("CLUSTERING ORDER BY (" + String.join(", ", order) + ")");
    }
    if (ttl != 0) {
      options.add("default_time_to_live = " + ttl);
    }
    return "CREATE TABLE IF NOT EXISTS "
        + name
        + " (\n  "
        + String.join(",\n  ", columns)
        + ",\n  PRIMARY KEY ("
        + String.join(", ", key)
        + ")\n)"
        + (options.isEmpty() ? "" : " WITH " + String.join("\n  AND ", options));
  }

  private void addRowKey() {
    for (KeyField field : layout.key()) {
      partition.add(addColumn(field.name().toString(), typeOf(field.name(), field.type())));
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
    Bucket bucket = layout.bucket();
    if (bucket != null) {
      String name = newName(bucket.field() + "_" + bucket.unit());
      partition.add(addColumn(name, bucket.unit() == Bucket.Unit.HOUR ? "timestamp" : "date"));
      notes.add(
          "'"
              + name
              + "' is the bucket: write the start of the "
              + bucket.unit()
              + " of '"
              + bucket.field()
              + "', in UTC");
    } else if (partition.isEmpty()) {
      String name = newName("shard");
      partition.add(addColumn(name, "int"));
      notes.add("'" + name + "' stands in for the row key that there is none of: always write 0");
    }
  }

  private void addColumnName() {
    for (KeyField field : layout.columnName()) {
      // CQL has no name for this order, but Cassandra still has the class.
      String type =
          field.type().sortsAs(Comparators.LEXICAL_UUID)
              ? "'org.apache.cassandra.db.marshal.LexicalUUIDType'"
              : typeOf(field.name(), field.type());
      String name = addColumn(field.name().toString(), type);
      clustering.add(name);
      order.add(name + " " + field.direction().name());
    }
    if (layout.superDepth() > 0) {
      notes.add(
          "a supercolumn is the records that share "
              + Wording.list(clustering.subList(0, layout.superDepth())));
    }
  }

  private void addValue() {
    TupleFormat format = layout.format();
    for (Field field : format.fields()) {
      addColumn(field.name().toString(), typeOf(field.name(), field.type()));
      if (field.defaultValue() != null) {
        notes.add(
            "'" + field.name() + "' loses its DEFAULT " + Values.toLiteral(field.defaultValue()));
      }
    }
    if (format.open()) {
      String name = newName("extras");
      addColumn(name, "text");
      notes.add("'" + name + "' holds the unnamed fields, as a JSON array");
    }
    if (format.fieldCount() != 0) {
      notes.add("field_count = " + format.fieldCount() + " is not enforced");
    }
  }

  @CanIgnoreReturnValue
  private String addColumn(String name, String type) {
    String quoted = CqlNames.quote(name);
    columns.add(quoted + " " + type);
    return quoted;
  }

  private String newName(String wanted) {
    return CqlNames.claim(wanted, Integer.MAX_VALUE, taken);
  }

  private String typeOf(Name field, FieldType type) {
    String nearest = nearest(type);
    String loss = lossOf(type);
    if (loss != null) {
      notes.add("'" + field + "' is " + type + ", written as " + nearest + ": " + loss);
    }
    return nearest;
  }

  private static String nearest(FieldType type) {
    return switch (type.kind()) {
      case INTEGER ->
          switch (type.name()) {
            case "LongType" -> "bigint";
            case "Int32Type" -> "int";
            case "ShortType" -> "smallint";
            case "ByteType" -> "tinyint";
            default -> "varint";
          };
      case DOUBLE -> "double";
      case FLOAT -> "float";
      case DECIMAL, NUMBER -> "decimal";
      case TEXT -> type.sortsAs(Comparators.ASCII) ? "ascii" : "text";
      case BOOLEAN -> "boolean";
      case UUID -> type.sortsAs(Comparators.TIME_UUID) ? "timeuuid" : "uuid";
      case DATETIME, INSTANT -> "timestamp";
      case DATE -> "date";
      case INTERVAL -> "duration";
      case ARRAY, MAP -> "text";
      case BYTES, SCALAR, ANY -> "blob";
    };
  }

  private static @Nullable String lossOf(FieldType type) {
    return switch (type.kind()) {
      case NUMBER -> "it holds no NaN or infinity";
      case DATETIME -> "it keeps milliseconds, and no zone";
      case ARRAY, MAP -> "write JSON, or choose a collection with the type of its elements";
      case SCALAR, ANY -> "no column holds values of several types, so encode them";
      default -> {
        if (type.collation().isPresent()) {
          yield "it compares by code point, without the collation";
        }
        boolean plugIn =
            type.isOrdered() && !Comparators.builtIn().contains(type.order().comparator());
        yield plugIn ? "it compares as that, without the plug-in" : null;
      }
    };
  }
}
