package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import colonnade.shaded.com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.colonnade.Transaction;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.LocalLocks;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogFormat;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A keyspace that Colonnade did not make, as a store that can only be read. It sends nothing but
 * SELECTs.
 */
final class ForeignEngine implements Engine {
  private final Cluster cluster;
  private final Map<QualifiedName, PreparedTable> tables = new HashMap<>();
  private final LocalLocks locks = new LocalLocks(/* allowsUpkeep= */ false);
  private final byte[] catalog;

  ForeignEngine(Cluster cluster) {
    this.cluster = cluster;
    Schema schema = Schema.empty();
    for (TableMetadata table : chosen(cluster)) {
      QualifiedName name =
          QualifiedName.firstFree(
              Name.of(cluster.address().keyspace()),
              table.getName().asInternal(),
              each -> !tables.containsKey(each));
      ForeignTable found = ForeignTable.of(table, name).orElse(null);
      if (found == null) {
        Database.warn(
            "the table "
                + name
                + " is left out: its rows are sorted by a collection, a tuple or a type of its"
                + " own");
      } else {
        schema = schema.with(found.family());
        tables.put(name, found.open(cluster));
      }
    }
    this.catalog =
        CatalogFormat.encode(Catalog.EMPTY.next(schema, Set.of(), /* toBeCounted= */ false));
  }

  private static List<TableMetadata> chosen(Cluster cluster) {
    Map<String, TableMetadata> all =
        new TreeMap<>(Maps.uniqueIndex(cluster.tables(), table -> table.getName().asInternal()));
    String listed = cluster.address().options().get("tables");
    return (listed == null
            ? all.keySet().stream()
            : Splitter.on(',').splitToStream(listed).distinct())
        .map(
            name ->
                Optional.ofNullable(all.getOrDefault(name, all.get(Ascii.toLowerCase(name))))
                    .orElseThrow(
                        () ->
                            new InvalidInputException(
                                cluster.address() + " has no table '" + Wording.excerpt(name) + "'",
                                Wording.suggest(name, all.keySet()))))
        .toList();
  }

  private InvalidInputException readOnly() {
    return new InvalidInputException(
        cluster.address() + " is read-only, because Colonnade did not make its tables",
        "clone it to a directory, or give a new store a keyspace of its own");
  }

  private Snapshot reader(Replicas.Use use) {
    return new ClusterReader(
        cluster,
        table -> requireNonNull(tables.get(table.schema().name())),
        use,
        (table, span) -> {});
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    return snapshot().get(table, key);
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    return snapshot().read(table, span, reversed, limit);
  }

  @Override
  public Snapshot snapshot() {
    return reader(Replicas.Use.ANSWER);
  }

  @Override
  public Snapshot sample() {
    return reader(Replicas.Use.SAMPLE);
  }

  @Override
  public byte[] catalog() {
    cluster.checkOpen();
    return catalog;
  }

  @Override
  public long lastTimestamp() {
    return Long.MIN_VALUE;
  }

  @Override
  public void setTables(Collection<Table> wanted) {
    throw readOnly();
  }

  @Override
  public Locks locks() {
    return locks;
  }

  @Override
  public Transaction begin() {
    throw readOnly();
  }

  @Override
  public void sync() {}

  @Override
  public void compact(Table table) {
    throw readOnly();
  }

  @Override
  public void verifyChecksums() {
    cluster.checkOpen();
  }

  @Override
  public TableSize sizeOf(Table table) {
    return TableSize.UNKNOWN;
  }

  @Override
  public boolean isWritable() {
    return false;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public Optional<Path> directory() {
    return Optional.empty();
  }

  @Override
  public void close() {
    locks.close();
    cluster.close();
  }
}
