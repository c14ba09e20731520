package dev.colonnade.cassandra.tables;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import colonnade.shaded.com.datastax.oss.driver.api.core.CqlIdentifier;
import colonnade.shaded.com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import colonnade.shaded.com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.base.Strings;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.cassandra.columns.KeyColumns;
import dev.colonnade.cassandra.columns.ValueColumns;
import dev.colonnade.cassandra.driver.Cluster;
import dev.colonnade.cassandra.driver.DriverFailures;
import dev.colonnade.cassandra.driver.Keyspace;
import dev.colonnade.cassandra.protocol.CatalogVersion;
import dev.colonnade.cql.mapping.CqlMapping;
import dev.colonnade.cql.mapping.CqlNames;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.PlainTables;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.text.Log;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes, finds and drops the tables of a store's families and views. The comment of each gives its
 * id, and a table without such a comment is never touched. A process may stop anywhere in here, and
 * go on at any later time: see docs/protocol.md. Thread-safe.
 */
public final class DataTables implements PlainTables {
  private static final Pattern NUMBERED_MARK =
      Pattern.compile(
          "Kept by Colonnade as table (\\d+)(_buckets)?\\. Do not change it by hand\\.");
  private static final Pattern NUMBERED_NAME = Pattern.compile("(?s).*_(\\d+)(_buckets)?");
  private static final String BUCKETS = "_buckets";

  private static final String NEXT_ID = "next table";

  private final Cluster cluster;
  private final Registers registers;
  private final TableNames names;

  /** Keys are compared by identity, so nothing is carried over from one catalog to the next. */
  private final Map<Table, PreparedTable> opened = new MapMaker().weakKeys().makeMap();

  public DataTables(Cluster cluster, Registers registers) {
    this.cluster = cluster;
    this.registers = registers;
    this.names = new TableNames(registers);
  }

  @Override
  public Optional<String> nameOf(Table table) {
    return Maps.filterValues(list(), ("" + table.id())::equals).keySet().stream()
        .findAny()
        .map(name -> CqlIdentifier.fromInternal(name).asCql(/* pretty= */ true));
  }

  @Override
  public String columnOf(Name field) {
    return CqlNames.quote(field.toString());
  }

  @Override
  public String columnTypeOf(FieldType type) {
    return CqlMapping.typeOf(type);
  }

  /** Returns the table that has the cells of a family or view. */
  public PreparedTable find(Table table) {
    PreparedTable found = opened.get(table);
    if (found == null) {
      found =
          bind(table, numbered(cluster.tables()))
              .or(() -> bind(table, numbered(cluster.presentTables())))
              .orElseThrow(
                  () ->
                      new StoreUnavailableException(
                          "the table of " + table.schema().name() + " is gone",
                          "another process may just have changed the schema; run the statement"
                              + " again"));
      opened.put(table, found);
    }
    return found;
  }

  /**
   * Returns nothing if the table, or one of its columns, is not among those that the driver has
   * heard of.
   */
  private Optional<PreparedTable> bind(Table table, Map<String, TableMetadata> all) {
    FamilySchema layout = table.schema();
    TableMetadata stored = all.get("" + table.id());
    TableMetadata buckets = all.get(table.id() + BUCKETS);
    if (stored == null || (layout.bucket() != null && buckets == null)) {
      return Optional.empty();
    }
    boolean isPlain = !Keyspace.commentOf(stored).equals(Keyspace.MARK);
    Map<Name, ColumnMetadata> fields = new HashMap<>();
    ColumnMetadata residue = isPlain ? null : columnOf(stored, "Cell");
    for (CqlMapping.Column column :
        isPlain ? CqlMapping.exactly(layout).columns() : List.<CqlMapping.Column>of()) {
      ColumnMetadata actual = columnOf(stored, column, table);
      if (actual == null) {
        return Optional.empty();
      } else if (column.role() == CqlMapping.Role.FIELD) {
        fields.put(requireNonNull(column.field()), actual);
      } else if (column.role() == CqlMapping.Role.RESIDUE) {
        residue = actual;
      }
    }
    return Optional.of(
        new PreparedTable(
            cluster,
            layout,
            stored,
            new KeyColumns(layout, stored, isPlain),
            new ValueColumns(layout, stored, fields, residue),
            buckets == null ? null : buckets.getName().asInternal()));
  }

  private static @Nullable ColumnMetadata columnOf(
      TableMetadata stored, CqlMapping.Column column, Table table) {
    ColumnMetadata found = columnOf(stored, column.storedName());
    return found == null && column.role() == CqlMapping.Role.RESIDUE
        ? columnOf(stored, CqlMapping.residueOf(table.id()))
        : found;
  }

  /** A field that needs quotes keeps its column if it comes to be spelt in another case. */
  private static @Nullable ColumnMetadata columnOf(TableMetadata table, String stored) {
    return table
        .getColumn(CqlIdentifier.fromInternal(stored))
        .or(
            () ->
                table.getColumns().values().stream()
                    .filter(
                        each ->
                            !stored.matches("\\w+")
                                && Name.of(each.getName().asInternal()).equals(Name.of(stored)))
                    .findFirst())
        .orElse(null);
  }

  /** Returns the id of a table of the store's, and then "_buckets" if it lists those. */
  private static Optional<String> numberOf(String name, String comment) {
    Matcher parts =
        comment.equals(Keyspace.MARK)
            ? NUMBERED_NAME.matcher(name)
            : NUMBERED_MARK.matcher(comment);
    return parts.matches()
        ? Optional.of(parts.group(1) + Strings.nullToEmpty(parts.group(2)))
        : Optional.empty();
  }

  /** Returns the store's tables by {@link #numberOf}. */
  private static Map<String, TableMetadata> numbered(Collection<TableMetadata> tables) {
    Map<String, TableMetadata> numbered = new HashMap<>();
    for (TableMetadata table : tables) {
      numberOf(table.getName().asInternal(), Keyspace.commentOf(table))
          .ifPresent(number -> numbered.put(number, table));
    }
    return numbered;
  }

  /** Returns the {@link #numberOf} each table that the store has now, by its name. */
  private Map<String, String> list() {
    Map<String, String> numbers = new HashMap<>();
    cluster
        .presentComments()
        .forEach(
            (name, comment) ->
                numberOf(name, comment).ifPresent(number -> numbers.put(name, number)));
    return numbers;
  }

  private static int idOf(String number) {
    return Integer.parseInt(number.replace(BUCKETS, ""));
  }

  /** See {@link Engine#reserveIds}. */
  @CanIgnoreReturnValue
  public int reserveIds(int least, int count) {
    while (true) {
      Registers.State state = registers.read(NEXT_ID);
      int next = state.isUnused() ? 0 : state.value().get(0, Integer.class);
      int first = Math.max(least, next);
      if (first + count == next || registers.replace(state, Tuple.of(first + count)).isPresent()) {
        return first;
      }
    }
  }

  /** See {@link Replicas#setTables}. */
  public void set(Collection<Table> wanted, CatalogVersion committed, BooleanSupplier isInCharge) {
    Map<String, String> listed = list();
    // Whoever made a listed table was in charge earlier, and so has committed it or never will.
    if (!isInCharge.getAsBoolean()) {
      return;
    }
    Set<Integer> wantedIds = wanted.stream().map(Table::id).collect(toImmutableSet());
    IntPredicate isRetired = id -> !wantedIds.contains(id) && committed.table(id) == null;
    opened.clear();
    Maps.filterValues(listed, number -> isRetired.test(idOf(number))).forEach(this::retire);
    Map<String, TableMetadata> known = numbered(cluster.tables());
    for (Table table : wanted) {
      String number = "" + table.id();
      if (listed.containsValue(number)) {
        known = known.containsKey(number) ? known : numbered(cluster.presentTables());
        Optional.ofNullable(known.get(number)).ifPresent(stored -> extend(stored, table));
      } else if (committed.predates(table)) {
        create(table, isRetired);
      }
    }
  }

  private void create(Table table, IntPredicate isRetired) {
    FamilySchema layout = table.schema();
    String name =
        create(
            CqlMapping.tableNameOf(layout.name().name()),
            "" + table.id(),
            isRetired,
            (claimed, isFirst) ->
                (isFirst ? CqlMapping.exactly(layout) : CqlMapping.exactly(layout, table.id()))
                    .create(claimed, List.of(markOf("" + table.id()))));
    if (layout.bucket() != null) {
      create(
          name + BUCKETS,
          table.id() + BUCKETS,
          isRetired,
          (claimed, isFirst) ->
              "CREATE TABLE IF NOT EXISTS %s (%s) WITH %s"
                  .formatted(claimed, BucketIndex.COLUMNS, markOf(table.id() + BUCKETS)));
    }
  }

  /**
   * Makes a table under the first name that it can get, and returns that.
   *
   * @param statement is given the name in CQL, and whether no earlier table can have had it
   */
  @CanIgnoreReturnValue
  private String create(
      String wanted,
      String number,
      IntPredicate isRetired,
      BiFunction<String, Boolean, String> statement) {
    int id = idOf(number);
    for (int attempt = 0; ; attempt++) {
      String name = wanted + (attempt > 0 ? "_" + id : "") + (attempt > 1 ? "_" + attempt : "");
      TableNames.Claim claim =
          cluster.presentComments().containsKey(name)
              ? TableNames.Claim.REFUSED
              : names.claim(name, id, holder -> holder < id && isRetired.test(holder));
      if (claim != TableNames.Claim.REFUSED) {
        cluster.changeSchema(
            statement.apply(cluster.qualify(name), claim == TableNames.Claim.FIRST));
        // Another CREATE of that name may have come first.
        if (number.equals(list().get(name))) {
          return name;
        }
      }
    }
  }

  private static String markOf(String number) {
    return "comment = 'Kept by Colonnade as table " + number + ". Do not change it by hand.'";
  }

  /** In format 1 a table has no columns for its fields. */
  private void extend(TableMetadata stored, Table table) {
    if (Keyspace.commentOf(stored).equals(Keyspace.MARK)) {
      return;
    }
    for (CqlMapping.Column column : CqlMapping.exactly(table.schema()).columns()) {
      if (columnOf(stored, column, table) == null) {
        if (column.role() != CqlMapping.Role.FIELD
            || FamilySchema.EXTRAS.name().equals(column.field())) {
          throw new InvalidInputException(
              "a new field wants the name of another column of the table "
                  + stored.getName().asInternal(),
              "choose another name");
        }
        cluster.changeSchema(
            "ALTER TABLE %s ADD IF NOT EXISTS %s %s"
                .formatted(
                    cluster.qualify(stored.getName().asInternal()), column.name(), column.type()));
      }
    }
  }

  private void retire(String name, String number) {
    // Earlier versions made tables without reserving their ids.
    reserveIds(idOf(number) + 1, 0);
    names.release(
        name,
        idOf(number),
        () -> {
          // If another process was quicker, someone else's table may have the name by now.
          if (number.equals(list().get(name))) {
            drop(name);
          }
        });
  }

  /** If the cluster forbids it, the table stays, and is no longer the store's. */
  private void drop(String name) {
    try {
      cluster.changeSchemaOnce("DROP TABLE IF EXISTS " + cluster.qualify(name));
    } catch (StoreUnavailableException e) {
      if (!DriverFailures.isRefusal(e)) {
        throw e;
      }
      cluster.changeSchemaOnce(
          "ALTER TABLE "
              + cluster.qualify(name)
              + " WITH comment = 'No longer used by Colonnade, which was not allowed to drop it.'");
      Log.warn(
          "the table "
              + name
              + " is no longer used, and stays until someone drops it: "
              + e.problem());
    }
  }
}
