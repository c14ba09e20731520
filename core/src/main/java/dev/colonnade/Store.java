package dev.colonnade;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.Lag;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.health.FamilyStats;
import dev.colonnade.health.Verification;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.Handle;
import dev.colonnade.internal.admin.Census;
import dev.colonnade.internal.admin.Cloning;
import dev.colonnade.internal.admin.Compaction;
import dev.colonnade.internal.admin.Migrator;
import dev.colonnade.internal.admin.Upgrade;
import dev.colonnade.internal.admin.Verifier;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Column families in memory, on disk or on a cluster. Thread-safe.
 *
 * <pre>{@code
 * try (Store store = Store.open(Path.of("school.db"), Ddl.read(Path.of("school.ddl")))) {
 *   store.family("grades").row("Biologie", 2010).put(ColumnKey.of("Marie"), Tuple.of(20));
 *   List<Column> podium = store.family("ranking").row("Biologie", 2010).first(3);
 * }
 * }</pre>
 *
 * <p>A write, with its entries in views, is atomic, and on disk when it returns. A read sees one
 * moment. (A cluster promises less: see docs/cassandra.md.) After {@link #close}, the store and all
 * that came from it throw {@link IllegalStateException}.
 */
@SuppressWarnings("exports") // Its base has nothing for programs.
public final class Store extends Handle implements AutoCloseable {
  private final Database database;

  private Store(Engine engine, StoreOptions options, boolean create) {
    this(Database.open(engine, options.clock(), options.cacheBytes(), create));
  }

  private Store(Database database) {
    super(database);
    this.database = database;
    try {
      Upgrade.run(database);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** Returns a new store on the heap. */
  public static Store inMemory(Schema schema) {
    return inMemory(schema, StoreOptions.defaults());
  }

  /** Returns a new store on the heap. */
  public static Store inMemory(Schema schema, StoreOptions options) {
    return on(EmbeddedEngine.inMemory(), options).matching(schema);
  }

  /**
   * Opens the store in a directory.
   *
   * @throws StoreUnavailableException if there is none, or another process has it open
   */
  public static Store open(Path directory) {
    return open(directory.toString(), StoreOptions.defaults());
  }

  /**
   * Opens the store in a directory, making it if need be, and {@linkplain #apply applies} {@code
   * schema}. Whatever else the store holds stays.
   *
   * <p>It makes only changes that lose nothing, and none that would undo a newer program. Either
   * way the program gets the answers of its own schema, or an error: see docs/changing.md.
   */
  public static Store open(Path directory, Schema schema) {
    return open(directory.toString(), schema, StoreOptions.defaults());
  }

  /** As {@link #open(Path)}, for a directory or an engine's URL. */
  public static Store open(String location, StoreOptions options) {
    return open(location, options, /* create= */ false);
  }

  /** As {@link #open(Path, Schema)}, for a directory or an engine's URL. */
  public static Store open(String location, Schema schema, StoreOptions options) {
    return open(location, options, /* create= */ true).matching(schema);
  }

  private static Store open(String location, StoreOptions options, boolean create) {
    return new Store(engineAt(location, options, create), options, create);
  }

  /**
   * Opens the store in a directory as it is now, only to be read or {@linkplain #cloneTo cloned}.
   * Another process may have it open, or open it later, and notices nothing. Open a new snapshot to
   * see later writes.
   *
   * @throws StoreUnavailableException if there is no store there
   */
  public static Store openSnapshot(Path directory) {
    return openSnapshot(directory, StoreOptions.defaults());
  }

  /** As {@link #openSnapshot(Path)}, with the clock and the cache of {@code options}. */
  public static Store openSnapshot(Path directory, StoreOptions options) {
    String location = directory.toString();
    return new Store(
        EngineProvider.of(location).openSnapshot(location), options, /* create= */ false);
  }

  /** Returns the store on an engine that the caller opened. Closing the store closes the engine. */
  public static Store on(Engine engine, StoreOptions options) {
    return new Store(engine, options, /* create= */ true);
  }

  private static Engine engineAt(String location, StoreOptions options, boolean create) {
    return EngineProvider.of(location).open(location, options.engineSettings(create));
  }

  private Store matching(Schema schema) {
    try {
      Migrator.open(database, schema).orThrow();
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Returns what the store holds. */
  public Schema schema() {
    return database.catalog().schema();
  }

  /**
   * Returns a column family or a view. Its name needs no {@code keyspace.} if it is unambiguous.
   *
   * @throws InvalidInputException if there is none
   */
  public Family family(String name) {
    return family(database.catalog().program().schema().resolve(name).name());
  }

  /** As {@link #family(String)}. */
  public Family family(QualifiedName name) {
    return new Family(database, name);
  }

  /** Starts a group of writes that take effect together. */
  public Batch batch() {
    database.checkOpen();
    return new Batch(database);
  }

  /**
   * Runs {@code work} as one {@link Transaction}, which is committed when it returns and rolled
   * back if it throws. On a cluster it is run again if another writer comes between, so it should
   * have no other effects.
   */
  public void transaction(Consumer<Transaction> work) {
    database.inTransaction(open -> work.accept(new Transaction(open)));
  }

  /** As {@link #transaction}, for a caller that commits it itself, and closes it in any case. */
  public Transaction begin() {
    return new Transaction(database.begin());
  }

  /**
   * Returns what {@link #apply} would do and refuse, and changes nothing. It reads the records that
   * would be rewritten.
   */
  public Migration plan(Schema wanted, Migration.Removal removal) {
    return plan(wanted, removal, Migration.Writers.RUNNING);
  }

  /**
   * As {@link #plan(Schema, Migration.Removal)}, for a cluster whose writers may have been stopped.
   */
  public Migration plan(Schema wanted, Migration.Removal removal, Migration.Writers writers) {
    return Migrator.plan(database, wanted, removal, writers);
  }

  /**
   * Makes the store match a schema, all at once. A family takes any other definition, and its
   * records keep their timestamps and expiry. From then on this program has that schema.
   *
   * @return what was done
   * @throws InvalidInputException if any change is refused; then none is made
   */
  @CanIgnoreReturnValue
  public Migration apply(Schema wanted, Migration.Removal removal) {
    return apply(wanted, removal, Migration.Writers.RUNNING);
  }

  /**
   * As {@link #apply(Schema, Migration.Removal)}, for a cluster whose writers may have been
   * stopped.
   */
  @CanIgnoreReturnValue
  public Migration apply(Schema wanted, Migration.Removal removal, Migration.Writers writers) {
    return Migrator.apply(database, wanted, removal, writers).orThrow();
  }

  /** Measures every family and view, by reading it. */
  public List<FamilyStats> stats() {
    return Census.of(database);
  }

  /** Measures how far the views that join or group are behind the writes of all processes. */
  public Lag lag() {
    database.checkOpen();
    return database.context().engine().upkeep().lag();
  }

  /** Checks the checksums, the tuples against the schema, and the views against their families. */
  public Verification verify() {
    return Verifier.verify(database);
  }

  /**
   * Rebuilds the views that a check found broken, and on a cluster gives up the changes that it
   * refuses. Damage to a family takes a clone to undo.
   */
  public void repair(Verification found) {
    Verifier.repair(database, found.brokenViews());
  }

  /**
   * Gives back at once the space of what is deleted or expired, which otherwise comes back by and
   * by.
   */
  public void compact() {
    Compaction.run(database);
  }

  /**
   * Copies the store, as it is at one moment, to a new one. It stays in use meanwhile.
   *
   * @param location a directory that is empty or does not exist, or an engine's URL
   * @return the number of records copied
   */
  @CanIgnoreReturnValue
  public long cloneTo(String location) {
    database.checkOpen();
    Progress.stopIfInterrupted();
    try (Engine target = engineAt(location, StoreOptions.defaults(), /* create= */ true)) {
      return Cloning.copy(database, target);
    }
  }

  /** As {@link #cloneTo(String)}. */
  @CanIgnoreReturnValue
  public long cloneTo(Path directory) {
    return cloneTo(directory.toString());
  }

  /** Closes the store, and with it every cursor and transaction. A second call does nothing. */
  @Override
  public void close() {
    database.close();
  }
}
