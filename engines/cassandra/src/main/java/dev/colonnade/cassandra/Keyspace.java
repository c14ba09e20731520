package dev.colonnade.cassandra;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.errors.Wording;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes and drops the tables of a store. Each is marked by its comment, and a table without the
 * mark is never touched. The keyspace itself is made if it is missing, never altered, and dropped
 * only if the store is a temporary one.
 */
final class Keyspace {
  private static final String MARK = "Kept by Colonnade. Do not change it by hand.";
  private static final int DEFAULT_REPLICAS = 3;
  private static final Cluster.Purpose SCHEMA =
      new Cluster.Purpose("the keyspace's tables", /* writes= */ false);

  /**
   * What follows a table's name in CREATE TABLE.
   *
   * @param options each followed by AND
   */
  record TableSpec(String name, String columns, String options) {}

  private static final ImmutableList<TableSpec> BOOKKEEPING =
      ImmutableList.of(Lease.TABLE, Heartbeat.TABLE, StoreState.TABLE);

  private final Cluster cluster;
  private final String name;

  Keyspace(Cluster cluster) {
    this.cluster = cluster;
    this.name = cluster.address().keyspace();
  }

  /** Sees to it that the store's own tables are there. */
  void open(boolean create) {
    Map<String, Boolean> tables = tables();
    if (BOOKKEEPING.stream().allMatch(table -> tables.getOrDefault(table.name(), false))) {
      return;
    }
    checkNoneIsForeign(BOOKKEEPING, tables);
    if (!create) {
      throw new NoSuchStoreException(cluster.address().toString());
    }
    if (cluster
            .run("SELECT keyspace_name FROM system_schema.keyspaces WHERE keyspace_name = ?", name)
            .one()
        == null) {
      change(
          "CREATE KEYSPACE IF NOT EXISTS "
              + Cluster.quote(name)
              + " WITH replication = "
              + replication());
    }
    create(BOOKKEEPING, tables);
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

  /** Creates those of {@code wanted} that are missing, and drops the store's others. */
  void setTables(List<TableSpec> wanted, Runnable guard) {
    Map<String, Boolean> tables = tables();
    checkNoneIsForeign(wanted, tables);
    Set<String> kept =
        Stream.concat(BOOKKEEPING.stream(), wanted.stream())
            .map(TableSpec::name)
            .collect(toImmutableSet());
    tables.forEach(
        (table, ours) -> {
          if (ours && !kept.contains(table)) {
            guard.run();
            change("DROP TABLE IF EXISTS " + cluster.qualify(table));
          }
        });
    create(wanted, tables);
  }

  /** Drops a keyspace that this process made up. */
  void drop() {
    change("DROP KEYSPACE IF EXISTS " + Cluster.quote(name));
  }

  private void checkNoneIsForeign(List<TableSpec> wanted, Map<String, Boolean> tables) {
    for (TableSpec table : wanted) {
      if (!tables.getOrDefault(table.name(), true)) {
        throw new InvalidInputException(
            "the keyspace "
                + name
                + " has a table "
                + table.name()
                + " that Colonnade did not make, and Colonnade needs that name",
            "give the store a keyspace of its own: cassandra://host:port/keyspace");
      }
    }
  }

  private void create(List<TableSpec> wanted, Map<String, Boolean> tables) {
    Set<String> present = new HashSet<>(tables.keySet());
    for (TableSpec table : wanted) {
      if (present.add(table.name())) {
        change(
            "CREATE TABLE IF NOT EXISTS "
                + cluster.qualify(table.name())
                + " ("
                + table.columns()
                + ") WITH "
                + table.options()
                + "comment = '"
                + MARK
                + "'");
      }
    }
  }

  /** Returns the keyspace's tables, and whether each is the store's. */
  private Map<String, Boolean> tables() {
    Map<String, Boolean> tables = new HashMap<>();
    cluster
        .rows(
            SimpleStatement.newInstance(
                "SELECT table_name, comment FROM system_schema.tables WHERE keyspace_name = ?",
                name),
            SCHEMA)
        .forEachRemaining(row -> tables.put(row.getString(0), MARK.equals(row.getString(1))));
    return tables;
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
