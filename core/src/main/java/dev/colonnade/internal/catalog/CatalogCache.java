package dev.colonnade.internal.catalog;

import dev.colonnade.engine.Engine;
import dev.colonnade.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Decodes an engine's catalog once for each change of it, whichever process made that. Thread-safe.
 */
public final class CatalogCache {
  @SuppressWarnings(
      "ArrayRecordComponent") // An engine gives the same array until the catalog changes.
  private record Decoded(byte @Nullable [] bytes, Catalog catalog) {}

  private final Engine engine;
  private volatile Decoded known = new Decoded(null, Catalog.EMPTY);
  private volatile Decoded proposed = known;

  /** Reads nothing yet. */
  public CatalogCache(Engine engine) {
    this.engine = engine;
  }

  /** See {@link Engine#recentCatalog}. */
  public Catalog recent() {
    Decoded last = known;
    return decode(engine.recentCatalog(), last);
  }

  /** See {@link Engine#catalog}. */
  public Catalog present() {
    Decoded last = known;
    return decode(engine.catalog(), last);
  }

  /** {@code last} was known before the bytes were read, so it is no later than they are. */
  private Catalog decode(byte @Nullable [] bytes, Decoded last) {
    if (bytes == null || bytes == last.bytes()) {
      return last.catalog();
    }
    synchronized (this) {
      if (known.bytes() == last.bytes()) {
        Decoded own = proposed;
        known = bytes == own.bytes() ? own : new Decoded(bytes, decode(bytes));
      }
    }
    Decoded next = known;
    return next.bytes() == bytes ? next.catalog() : recent();
  }

  private Catalog decode(byte[] bytes) {
    Catalog catalog = CatalogFormat.decode(bytes);
    return catalog.declaring(known.catalog().declarations().meeting(catalog.schema()));
  }

  /** Notes that the program has opened the store with a schema, or applied one. */
  public synchronized void declare(Schema schema) {
    Catalog catalog = recent();
    known = new Decoded(known.bytes(), catalog.declaring(catalog.declarations().with(schema)));
  }

  /** Notes that the program has committed a catalog, which another's may already have replaced. */
  public synchronized void committed(Catalog own) {
    Catalog catalog = recent();
    if (!catalog.declarations().equals(own.declarations())) {
      known = new Decoded(known.bytes(), catalog.declaring(own.declarations()));
    }
  }

  /** Makes a transaction store {@code catalog}. */
  public void store(Catalog catalog, Engine.Transaction transaction) {
    byte[] bytes = CatalogFormat.encode(catalog);
    proposed = new Decoded(bytes, catalog);
    transaction.putCatalog(bytes);
  }
}
