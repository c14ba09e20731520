package dev.colonnade.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.engine.Engine;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.admin.Migrator;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** A store under test, which can be reopened, with its clock. */
final class Bench implements AutoCloseable {
  private final Supplier<Engine> place;
  private final TestClock clock = new TestClock(Instant.parse("2030-01-01T00:00:00Z"));
  private final StoreOptions options;
  private Store store;
  private Session session;

  Bench(Supplier<Engine> place, StoreOptions options) {
    this.place = place;
    this.options = options.withClock(clock);
    this.store = Store.on(place.get(), this.options);
    this.session = Session.on(store).allowingFiles();
  }

  Store store() {
    return store;
  }

  Session session() {
    return session;
  }

  boolean isShared() {
    return Handles.records(store).context().engine().isShared();
  }

  TestClock clock() {
    return clock;
  }

  void run(String script) {
    session.run(Source.of("script", script));
  }

  void reopen() {
    store.close();
    store = Store.on(place.get(), options);
    session = Session.on(store).allowingFiles();
  }

  /** As a program does that opens the store with its schema. */
  void reopen(Schema schema) {
    reopen();
    assertEquals(List.of(), Migrator.open(Handles.database(store), schema).refusals());
  }

  @Override
  public void close() {
    store.close();
  }
}
