package dev.colonnade.cassandra;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import colonnade.shaded.com.datastax.oss.driver.api.core.CqlIdentifier;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.SimpleStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import colonnade.shaded.com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import colonnade.shaded.com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.colonnade.cql.mapping.CqlMapping;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes, finds and drops the tables of a store. The comment of each says which it is, and a table
 * without such a comment is never touched. The keyspace itself is made if it is missing, never
 * altered, and dropped only if the store is a temporary one. Thread-safe.
 */
final class Keyspace {
  /**
   * That of the store's own tables; and in format 1 of all, whose names then end in their numbers.
   */
  private static final String MARK = "Kept by Colonnade. Do not change it by hand.";

  private static final Pattern NUMBERED_MARK =
      Pattern.compile(
          "Kept by Colonnade as table (\\d+)(_buckets)?\\. Do not change it by hand\\.");
  private static final Pattern NUMBERED_NAME = Pattern.compile("(?s).*_(\\d+)(_buckets)?");
  private static final String BUCKETS = "_buckets";
  private static final int DEFAULT_REPLICAS = 3;
  private static final Cluster.Purpose SCHEMA =
      new Cluster.Purpose("the keyspace's tables", /* writes= */ false);

  private final Cluster cluster;
  private final String name;

  /** Keys are compared by identity, so nothing is carried over from one catalog to the next. */
  private final Map<Table, PreparedTable> opened = new MapMaker().weakKeys().makeMap();

  Keyspace(Cluster cluster) {
    this.cluster = cluster;
    this.name = cluster.address().keyspace();
  }

  /** Returns whether it has tables, and Colonnade made none of them. */
  boolean isForeign() {
    Collection<TableMetadata> tables = cluster.tables();
    return !tables.isEmpty() && tables.stream().noneMatch(table -> commentOf(table).equals(MARK));
  }

  /**
   * Sees to it that the store's own tables are there: {@code own} has the columns of each, and the
   * first has the catalog.
   */
  void open(Map<String, String> own, boolean create) {
    Set<String> present =
        cluster.tables().stream()
            .map(table -> table.getName().asInternal())
            .collect(toImmutableSet());
    boolean exists = present.contains(own.keySet().iterator().next());
    if (!exists && !create) {
      throw new NoSuchStoreException(cluster.address().toString());
    } else if (!cluster.hasKeyspace()) {
      change(
          "CREATE KEYSPACE IF NOT EXISTS "
              + Cluster.quote(name)
              + " WITH replication = "
              + replication());
    }
    try {
      for (String table : Sets.difference(own.keySet(), present)) {
        // Two processes that start together may ask different nodes, which must make the same
        // table.
        UUID id = UUID.nameUUIDFromBytes((name + "." + table).getBytes(UTF_8));
        change(
            "CREATE TABLE IF NOT EXISTS "
                + cluster.qualify(table)
                + " ("
                + own.get(table)
                + ") WITH ID = "
                + id
                + " AND gc_grace_seconds = 10800 AND comment = '"
                + MARK
                + "'");
      }
    } catch (StoreUnavailableException e) {
      // A store of format 1 can still be read by a user who may not make tables.
      if (!exists) {
        throw e;
      }
    }
  }

  private String replication() {
    Map<String, String> settings = new LinkedHashMap<>(Map.of("class", "NetworkTopologyStrategy"));
    replicas(cluster.address().options().get("replication"), cluster.datacenters())
        .forEach((datacenter, count) -> settings.put(datacenter, count.toString()));
    return TypeCodecs.mapOf(TypeCodecs.TEXT, TypeCodecs.TEXT).format(settings);
  }

  /** Returns the replicas of each datacenter, from the address's option and their nodes. */
  static Map<String, Integer> replicas(@Nullable String option, Multiset<String> nodes) {
    Map<String, Integer> replicas;
    if (option == null) {
      replicas =
          Maps.toMap(nodes.elementSet(), each -> Math.min(DEFAULT_REPLICAS, nodes.count(each)));
    } else if (option.contains(":")) {
      replicas = new LinkedHashMap<>();
      for (String entry : Splitter.on(',').split(option)) {
        int colon = entry.indexOf(':');
        replicas.put(entry.substring(0, colon), Integer.valueOf(entry.substring(colon + 1)));
      }
    } else {
      replicas = Maps.toMap(nodes.elementSet(), each -> Integer.valueOf(option));
    }
    replicas.forEach(
        (datacenter, count) -> {
          if (count > nodes.count(datacenter)) {
            throw new InvalidInputException(
                "replication asks for "
                    + Wording.count(count, "replica")
                    + " in datacenter '"
                    + datacenter
                    + "', which has "
                    + Wording.count(nodes.count(datacenter), "node"),
                "the datacenters are: " + Wording.list(nodes.elementSet()));
          }
        });
    return replicas;
  }

  /** Returns the table that has the cells of a family or view. */
  PreparedTable find(Table table) {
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
    boolean isPlain = !commentOf(stored).equals(MARK);
    Map<Name, ColumnMetadata> fields = new HashMap<>();
    ColumnMetadata residue = isPlain ? null : columnOf(stored, "Cell");
    for (CqlMapping.Column column :
        isPlain ? CqlMapping.exactly(layout).columns() : List.<CqlMapping.Column>of()) {
      ColumnMetadata actual = columnOf(stored, column.storedName());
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

  /** Returns the store's tables, each under its number, and then "_buckets" if it lists those. */
  private static Map<String, TableMetadata> numbered(Collection<TableMetadata> tables) {
    Map<String, TableMetadata> numbered = new HashMap<>();
    for (TableMetadata table : tables) {
      Matcher parts =
          commentOf(table).equals(MARK)
              ? NUMBERED_NAME.matcher(table.getName().asInternal())
              : NUMBERED_MARK.matcher(commentOf(table));
      if (parts.matches()) {
        numbered.put(parts.group(1) + Strings.nullToEmpty(parts.group(2)), table);
      }
    }
    return numbered;
  }

  private static String commentOf(TableMetadata table) {
    return String.valueOf(table.getOptions().get(CqlIdentifier.fromInternal("comment")));
  }

  /** Creates or extends those of {@code wanted} that need it, and drops the store's others. */
  void setTables(Collection<Table> wanted) {
    Collection<TableMetadata> all = cluster.presentTables();
    Map<String, TableMetadata> own = numbered(all);
    Set<String> taken =
        all.stream().map(table -> table.getName().asInternal()).collect(toCollection(HashSet::new));
    Set<String> kept =
        wanted.stream()
            .flatMap(table -> Stream.of("" + table.id(), table.id() + BUCKETS))
            .collect(toImmutableSet());
    opened.clear();
    Maps.filterKeys(own, number -> !kept.contains(number)).values().stream()
        .map(table -> table.getName().asInternal())
        .filter(this::drop)
        .forEach(taken::remove);
    for (Table table : wanted) {
      CqlMapping mapping = CqlMapping.exactly(table.schema());
      TableMetadata stored = own.get("" + table.id());
      String plain = CqlMapping.tableNameOf(table.schema().name().name());
      String tableName =
          stored != null
              ? stored.getName().asInternal()
              : claim(taken.contains(plain) ? plain + "_" + table.id() : plain, taken);
      if (stored == null) {
        change(mapping.create(cluster.qualify(tableName), List.of(markOf("" + table.id()))));
      } else if (!commentOf(stored).equals(MARK)) {
        extend(stored, mapping);
      }
      if (table.schema().bucket() != null && !own.containsKey(table.id() + BUCKETS)) {
        change(
            "CREATE TABLE IF NOT EXISTS "
                + cluster.qualify(claim(tableName + BUCKETS, taken))
                + " ("
                + BucketIndex.COLUMNS
                + ") WITH "
                + markOf(table.id() + BUCKETS));
      }
    }
  }

  private static String claim(String wanted, Set<String> taken) {
    return Name.firstFree(wanted, each -> taken.add(each.toString())).toString();
  }

  private static String markOf(String number) {
    return "comment = 'Kept by Colonnade as table " + number + ". Do not change it by hand.'";
  }

  private void extend(TableMetadata stored, CqlMapping mapping) {
    for (CqlMapping.Column column : mapping.columns()) {
      if (columnOf(stored, column.storedName()) == null) {
        if (column.role() != CqlMapping.Role.FIELD
            || FamilySchema.EXTRAS.name().equals(column.field())) {
          throw new InvalidInputException(
              "a new field wants the name of another column of the table "
                  + stored.getName().asInternal(),
              "choose another name");
        }
        change(
            "ALTER TABLE "
                + cluster.qualify(stored.getName().asInternal())
                + " ADD "
                + column.name()
                + " "
                + column.type());
      }
    }
  }

  /**
   * Returns false if the cluster forbids it. Then the table stays, and is no longer the store's.
   */
  private boolean drop(String table) {
    try {
      change("DROP TABLE IF EXISTS " + cluster.qualify(table));
      return true;
    } catch (StoreUnavailableException e) {
      if (!DriverFailures.isRefusal(e)) {
        throw e;
      }
      change(
          "ALTER TABLE "
              + cluster.qualify(table)
              + " WITH comment = 'No longer used by Colonnade, which was not allowed to drop it.'");
      Database.warn(
          "the table "
              + table
              + " is no longer used, and stays until someone drops it: "
              + e.problem());
      return false;
    }
  }

  /** Drops a keyspace that this process made up. */
  void drop() {
    change("DROP KEYSPACE IF EXISTS " + Cluster.quote(name));
  }

  /** The driver waits until the nodes that are up agree on the schema. */
  private void change(String cql) {
    if (!Cluster.await(cluster.send(SimpleStatement.newInstance(cql), SCHEMA))
        .getExecutionInfo()
        .isSchemaInAgreement()) {
      throw new StoreUnavailableException(
          "the nodes of " + cluster.address() + " do not agree on the schema",
          "try again when 'nodetool describecluster' shows one schema version");
    }
  }
}
