package dev.colonnade.cql;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.colonnade.ddl.source.Place;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table or a materialized view. Immutable.
 *
 * @param columns the partition key, then the clustering columns, then the others as declared
 * @param dropped the columns that it once had, which limit what may take their names
 * @param place the statement that created it
 */
public record CqlTable(
    CqlName keyspace,
    CqlName name,
    Map<CqlName, Column> columns,
    Map<String, Term> options,
    List<Index> indexes,
    Map<CqlName, Column> dropped,
    boolean isCompact,
    @Nullable View view,
    Place place) {

  /** What a column is to its table. */
  public enum Role {
    PARTITION,
    CLUSTERING,
    STATIC,
    REGULAR
  }

  /**
   * One column.
   *
   * @param mask what follows MASKED WITH
   */
  public record Column(
      CqlName name, CqlType type, Role role, boolean descends, @Nullable String mask) {
    /** Returns whether it is in the primary key. */
    public boolean isKey() {
      return role == Role.PARTITION || role == Role.CLUSTERING;
    }

    /** Returns it in another role. */
    public Column as(Role otherRole, boolean descending) {
      return new Column(name, type, otherRole, descending, mask);
    }

    Column named(CqlName other) {
      return new Column(other, type, role, descends, mask);
    }

    @Override
    public String toString() {
      return name.toString();
    }
  }

  /**
   * A secondary index.
   *
   * @param isNamed whether a statement must give its name, for the server to make that one
   * @param using its class as it was written, or null for the original kind
   */
  public record Index(
      CqlName name,
      boolean isNamed,
      List<Target> targets,
      @Nullable String using,
      Map<String, String> options) {
    private static final Set<String> SAI =
        Set.of(
            "sai", "storageattachedindex", "org.apache.cassandra.index.sai.storageattachedindex");
    static final String SASI = "org.apache.cassandra.index.sasi.SASIIndex";

    /** Returns whether a column is among its targets. */
    public boolean covers(CqlName column) {
      return targets.stream().anyMatch(target -> target.column().equals(column));
    }

    boolean isSai() {
      return isSai(using);
    }

    /** Returns whether a class is that of the storage-attached index, under any of its names. */
    static boolean isSai(@Nullable String using) {
      return using != null && SAI.contains(Ascii.toLowerCase(using));
    }

    boolean hasSameDefinition(Index other) {
      return targets.equals(other.targets)
          && (Objects.equals(using, other.using) || (isSai() && other.isSai()))
          && options.equals(other.options);
    }
  }

  /** What an index finds a row by. */
  public record Target(CqlName column, Part part) {
    /** The whole of a plain column, or what is named of a collection. */
    public enum Part {
      PLAIN,
      FULL,
      KEYS,
      VALUES,
      ENTRIES
    }

    @Override
    public String toString() {
      return part == Part.PLAIN ? column.toString() : part + "(" + column + ")";
    }
  }

  /** What a materialized view holds of its base table. */
  public record View(CqlName base, boolean selectsAll, List<Relation> where) {}

  /** Returns the name with its keyspace, as CQL writes them. */
  public String qualifiedName() {
    return keyspace + "." + name;
  }

  /** Returns the columns of the primary key, in order. */
  public List<Column> primaryKey() {
    return columns.values().stream().takeWhile(Column::isKey).toList();
  }

  /** Returns the columns of the partition key, in order. */
  public List<Column> partitionKey() {
    return primaryKey().stream().filter(column -> column.role() == Role.PARTITION).toList();
  }

  /** Returns the clustering columns, in order. */
  public List<Column> clustering() {
    return primaryKey().stream().filter(column -> column.role() == Role.CLUSTERING).toList();
  }

  /** Returns whether it is a materialized view of a table. */
  public boolean isViewOf(CqlTable base) {
    return view != null && view.base().equals(base.name) && keyspace.equals(base.keyspace);
  }

  /** Returns whether its values are counters. */
  public boolean hasCounters() {
    return Iterables.any(
        Iterables.concat(columns.values(), dropped.values()),
        column -> column.type().is("counter"));
  }

  /** Returns an option that is a whole number, if it is set to one. */
  public OptionalInt number(String option) {
    Integer value =
        options.get(option) instanceof Term.Constant constant
            ? Ints.tryParse(constant.text())
            : null;
    return value == null ? OptionalInt.empty() : OptionalInt.of(value);
  }

  /** Returns its {@code default_time_to_live} in seconds, which is 0 if nothing expires. */
  public int ttl() {
    return number("default_time_to_live").orElse(0);
  }

  /** Returns a plain table with this one's options, and with no indexes. */
  public CqlTable reshaped(CqlName otherName, List<Column> otherColumns) {
    return new CqlTable(
        keyspace,
        otherName,
        inOrder(otherColumns),
        options,
        List.of(),
        Map.of(),
        false,
        null,
        place);
  }

  /** Returns the column that a statement names, or refuses the statement. */
  Column column(CqlName written) {
    Column column = columns.get(written);
    if (column == null) {
      throw Refusal.unknownName(
          written, name.cited() + " has no column " + written.cited(), columns.keySet());
    }
    return column;
  }

  static Map<CqlName, Column> inOrder(Collection<Column> columns) {
    return Maps.uniqueIndex(
        columns.stream()
            .sorted(Comparator.comparing(column -> column.isKey() ? column.role() : Role.REGULAR))
            .toList(),
        Column::name);
  }

  CqlTable in(CqlName otherKeyspace) {
    return new CqlTable(
        otherKeyspace, name, columns, options, indexes, dropped, isCompact, view, place);
  }

  CqlTable withColumns(Collection<Column> others) {
    return new CqlTable(
        keyspace, name, inOrder(others), options, indexes, dropped, isCompact, view, place);
  }

  CqlTable plus(Column added) {
    return withColumns(Stream.concat(columns.values().stream(), Stream.of(added)).toList());
  }

  CqlTable replacing(CqlName old, Column column) {
    return withColumns(
        columns.values().stream().map(each -> each.name().equals(old) ? column : each).toList());
  }

  CqlTable without(Column gone) {
    return new CqlTable(
        keyspace,
        name,
        ImmutableMap.copyOf(Maps.filterKeys(columns, each -> !each.equals(gone.name()))),
        options,
        indexes,
        ImmutableMap.<CqlName, Column>builder()
            .putAll(dropped)
            .put(gone.name(), gone)
            .buildKeepingLast(),
        isCompact,
        view,
        place);
  }

  CqlTable withOptions(Map<String, Term> more) {
    return new CqlTable(
        keyspace,
        name,
        columns,
        ImmutableMap.<String, Term>builder().putAll(options).putAll(more).buildKeepingLast(),
        indexes,
        dropped,
        isCompact,
        view,
        place);
  }

  CqlTable withIndexes(List<Index> others) {
    return new CqlTable(keyspace, name, columns, options, others, dropped, isCompact, view, place);
  }

  CqlTable withView(View other) {
    return new CqlTable(
        keyspace, name, columns, options, indexes, dropped, isCompact, other, place);
  }

  CqlTable withoutCompactStorage() {
    return new CqlTable(keyspace, name, columns, options, indexes, dropped, false, view, place);
  }
}
