package dev.colonnade.cassandra.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Suppliers;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogFormat;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.derive.Derivation;
import dev.colonnade.internal.derive.Stepwise;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of the catalog, and what the protocol has to know of its tables. Immutable. */
public final class CatalogVersion {
  /** That of a store which has none yet. */
  static final CatalogVersion NONE = new CatalogVersion(Long.MIN_VALUE, null);

  private final long number;
  private final byte @Nullable [] bytes;
  private final Supplier<Catalog> catalog = Suppliers.memoize(this::decode);
  private final Supplier<Map<Integer, Layout>> layouts = Suppliers.memoize(this::findLayouts);

  private CatalogVersion(long number, byte @Nullable [] bytes) {
    this.number = number;
    this.bytes = bytes;
  }

  CatalogVersion(Replicas.StoredCatalog stored) {
    this(stored.version(), stored.bytes());
  }

  private boolean isWhole() {
    return bytes != null && !Arrays.equals(bytes, CatalogFormat.incomplete());
  }

  /** With no catalog, or that of an unfinished clone, there are no tables. */
  private Catalog decode() {
    return isWhole() ? CatalogFormat.decode(requireNonNull(bytes)) : Catalog.EMPTY;
  }

  private Map<Integer, Layout> findLayouts() {
    Map<Integer, Layout> all = new HashMap<>();
    Stream.concat(Stream.of(catalog.get()), catalog.get().upcoming().stream())
        .flatMap(each -> each.allParts().stream())
        .forEach(layout -> all.put(layout.table().id(), layout));
    return all;
  }

  long number() {
    return number;
  }

  byte @Nullable [] bytes() {
    return bytes;
  }

  /** Returns how another catalog would be stored in its place. */
  Replicas.StoredCatalog next(byte[] other) {
    return new Replicas.StoredCatalog(Math.max(number, 0) + 1, other);
  }

  /** Returns whether commits of format 2 may be unfinished. */
  boolean mayHaveStripes() {
    return !isWhole() || catalog.get().isOfOlderFormat();
  }

  /** Returns whether some of its tables are being filled. */
  boolean isPreparing() {
    return catalog.get().upcoming().isPresent();
  }

  /** Returns the catalog without the tables that are being filled. */
  byte[] withoutUpcoming() {
    return CatalogFormat.encode(catalog.get().preparing(null));
  }

  /** Returns the tables that are not being filled. */
  List<Table> finishedTables() {
    return catalog.get().tables();
  }

  /** Returns one of its tables, upcoming or not; or null. */
  public @Nullable Table table(int id) {
    Layout layout = layouts.get().get(id);
    return layout == null ? null : layout.table();
  }

  boolean has(Table table) {
    return layouts.get().containsKey(table.id());
  }

  /** Returns whether a table is too new for the catalog to have, or to have retired. */
  public boolean predates(Table table) {
    return catalog.get().predates(table);
  }

  boolean hasRetired(int id) {
    return id > 0 && id < catalog.get().nextId() && table(id) == null;
  }

  Layout layoutOf(Table table) {
    return requireNonNullElseGet(layouts.get().get(table.id()), () -> new Layout(table));
  }

  /** Returns false if a view has to see the expired records of a table, to take them out. */
  boolean mayReclaim(Table table) {
    return table.derived() || !catalog.get().isScheduled(layoutOf(table));
  }

  /** Returns whether a span is that of one record. */
  boolean isOneKey(Table table, Span span) {
    byte[] start = span.start().prefix();
    return span.equals(Span.of(start)) && layoutOf(table).isWholeKey(start);
  }

  /** Returns the key of the row that a span lies in, or null if it reaches over several. */
  byte @Nullable [] rowOf(Table table, Span span) {
    Layout layout = layoutOf(table);
    byte[] start = span.start().prefix();
    byte[] row = layout.hasRow(start) ? layout.prefixOf(start, layout.keySize()) : null;
    return row != null && Span.of(row).encloses(span) ? row : null;
  }

  /** Returns whether a write to a table comes to the same under another version. */
  boolean keepsAlike(Table table, CatalogVersion other) {
    return Objects.equals(table(table.id()), other.table(table.id()))
        && catalog.get().isFrozen(table) == other.catalog.get().isFrozen(table)
        && followersOf(table).equals(other.followersOf(table));
  }

  private Set<Object> followersOf(Table table) {
    Set<Object> found = new HashSet<>();
    for (Derivation each : catalog.get().derivationsOf(layoutOf(table))) {
      if (each instanceof Stepwise stepwise) {
        found.add(catalog.get().steps().idOf(stepwise));
      }
      for (Layout target : each.targets()) {
        found.add(target.table());
        found.addAll(followersOf(target.table()));
      }
    }
    return found;
  }
}
