package dev.colonnade.cql.mapping;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Elements;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The CQL table of a family or view: a column for each field, of the CQL type that is nearest. It
 * is what {@code convert} prints, and with a few more columns what a store on Cassandra has.
 * Immutable.
 */
public final class CqlMapping {
  /** What a column holds. */
  public enum Role {
    /** The value of its field; for {@link FamilySchema#EXTRAS}, the unnamed fields. */
    FIELD,

    /** The order bytes of a field that CQL would sort otherwise. Another column has its value. */
    ORDER,

    /** The start of the time bucket of its field. */
    BUCKET,

    /** Always 0, as the partition key of a family that has no row key. */
    SHARD,

    /**
     * What else a cell has: its expiry, and its tuple if the other columns do not give that
     * exactly.
     */
    RESIDUE
  }

  /**
   * One column.
   *
   * @param name as a statement spells it
   */
  public record Column(
      String name, String type, Role role, @Nullable Name field, Direction direction) {
    /** Returns the name as the server has it. */
    public String storedName() {
      return name.startsWith("\"")
          ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
          : Ascii.toLowerCase(name);
    }
  }

  /** No field comes out in mixed case, so none that is added later can want this name. */
  private static final String RESIDUE = "Colonnade";

  private final List<Column> partition = new ArrayList<>();
  private final List<Column> clustering = new ArrayList<>();
  private final List<Column> regular = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final boolean isExact;

  private CqlMapping(FamilySchema layout, @Nullable String residue) {
    this.isExact = residue != null;
    layout.fieldNames().forEach(name -> taken.add(name.toString().toLowerCase(Locale.ROOT)));
    layout.key().forEach(field -> addKey(field, partition));
    Bucket bucket = layout.bucket();
    if (bucket != null) {
      partition.add(
          new Column(
              newName(bucket.field() + "_" + bucket.unit()),
              bucket.unit() == Bucket.Unit.HOUR ? "timestamp" : "date",
              Role.BUCKET,
              bucket.field(),
              Direction.ASC));
    } else if (partition.isEmpty()) {
      partition.add(new Column(newName("shard"), "int", Role.SHARD, null, Direction.ASC));
    }
    layout.columnName().forEach(field -> addKey(field, clustering));
    layout
        .format()
        .fields()
        .forEach(field -> regular.add(columnOf(field.name(), field.type(), Direction.ASC)));
    if (layout.format().open()) {
      regular.add(
          new Column(
              newName("extras"), "text", Role.FIELD, FamilySchema.EXTRAS.name(), Direction.ASC));
    }
    if (residue != null) {
      regular.add(new Column('"' + residue + '"', "blob", Role.RESIDUE, null, Direction.ASC));
    }
  }

  /** Returns the table for a team's own client code, which may lose what CQL cannot hold. */
  public static CqlMapping of(FamilySchema layout) {
    return new CqlMapping(layout, null);
  }

  /** Returns that table with the columns that make it lose nothing. */
  public static CqlMapping exactly(FamilySchema layout) {
    return new CqlMapping(layout, RESIDUE);
  }

  /**
   * Returns that table for a name that an earlier one has had. It lacks the residue column of that
   * one, so the server refuses a statement that was meant for it.
   */
  public static CqlMapping exactly(FamilySchema layout, int id) {
    return new CqlMapping(layout, residueOf(id));
  }

  /** Returns the stored name of the residue column in {@link #exactly(FamilySchema, int)}. */
  public static String residueOf(int id) {
    return RESIDUE + "_" + id;
  }

  /** Returns a name that any version of Cassandra takes for a table, with room for a suffix. */
  public static String tableNameOf(Name name) {
    return Ascii.toLowerCase(Ascii.truncate(CqlNames.toAscii(name), CqlNames.SAFE_LENGTH, ""));
  }

  private void addKey(KeyField field, List<Column> part) {
    Column own = columnOf(field.name(), field.type(), field.direction());
    // CQL has no name for this order, but Cassandra still has the class.
    if (field.type().sortsAs(Comparators.LEXICAL_UUID) && part == clustering && !isExact) {
      part.add(
          new Column(
              own.name,
              "'org.apache.cassandra.db.marshal.LexicalUUIDType'",
              Role.FIELD,
              field.name(),
              field.direction()));
    } else if (!isExact || sortsAlike(field.type(), part == clustering)) {
      part.add(own);
    } else {
      part.add(
          new Column(
              newName(field.name() + "_order"), "blob", Role.ORDER, field.name(), Direction.ASC));
      regular.add(own);
    }
  }

  /** Partitions have no order, so there it is enough that equal values are the same bytes. */
  private static boolean sortsAlike(FieldType type, boolean isClustering) {
    return type.isParsedText()
        || (Comparators.builtIn().contains(type.order().comparator())
            && !(isClustering && type.sortsAs(Comparators.LEXICAL_UUID)));
  }

  private static Column columnOf(Name field, FieldType type, Direction direction) {
    return new Column(CqlNames.quote(field.toString()), typeOf(type), Role.FIELD, field, direction);
  }

  private String newName(String wanted) {
    return CqlNames.quote(CqlNames.claim(wanted, Integer.MAX_VALUE, taken));
  }

  /**
   * Returns the nearest CQL type. A collection is frozen, since a record is always written whole.
   */
  public static String typeOf(FieldType type) {
    Elements elements = type.elements().orElse(null);
    if (elements != null) {
      return "frozen<"
          + (elements.keys() != null
              ? "map<" + typeOf(elements.keys()) + ", "
              : elements.isSet() ? "set<" : "list<")
          + typeOf(elements.values())
          + ">>";
    }
    return switch (type.kind()) {
      case INTEGER ->
          Set.of("bigint", "int", "smallint", "tinyint").contains(type.shortName())
              ? type.shortName()
              : "varint";
      case DOUBLE -> "double";
      case FLOAT -> "float";
      case DECIMAL, NUMBER -> "decimal";
      case TEXT ->
          type.isParsedText() || type.sortsAs(Comparators.ASCII) ? type.shortName() : "text";
      case BOOLEAN -> "boolean";
      case UUID -> type.sortsAs(Comparators.TIME_UUID) ? "timeuuid" : "uuid";
      case DATETIME, INSTANT -> "timestamp";
      case DATE -> "date";
      case INTERVAL -> "duration";
      case ARRAY, MAP -> "text";
      case BYTES, SCALAR, ANY -> "blob";
    };
  }

  /** Returns the columns of the partition key. */
  public List<Column> partition() {
    return Collections.unmodifiableList(partition);
  }

  /** Returns the clustering columns. */
  public List<Column> clustering() {
    return Collections.unmodifiableList(clustering);
  }

  /** Returns the columns that are not in the primary key. */
  public List<Column> regular() {
    return Collections.unmodifiableList(regular);
  }

  /** Returns all the columns, the primary key first. */
  public List<Column> columns() {
    return ImmutableList.copyOf(Iterables.concat(partition, clustering, regular));
  }

  /** Returns the CREATE TABLE, given the table's name as CQL spells it, and any options. */
  public String create(String table, List<String> options) {
    List<String> key =
        Lists.newArrayList("(" + Wording.list(Lists.transform(partition, Column::name)) + ")");
    key.addAll(Lists.transform(clustering, Column::name));
    List<String> all = new ArrayList<>(options);
    if (clustering.stream().anyMatch(column -> column.direction == Direction.DESC)) {
      all.add(
          0,
          "CLUSTERING ORDER BY ("
              + Wording.list(
                  Lists.transform(clustering, each -> each.name + " " + each.direction.name()))
              + ")");
    }
    return "CREATE TABLE IF NOT EXISTS "
        + table
        + " (\n  "
        + columns().stream().map(each -> each.name + " " + each.type).collect(joining(",\n  "))
        + ",\n  PRIMARY KEY ("
        + Wording.list(key)
        + ")\n)"
        + (all.isEmpty() ? "" : " WITH " + String.join("\n  AND ", all));
  }
}
