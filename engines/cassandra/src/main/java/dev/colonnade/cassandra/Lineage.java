package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.hash.Hashing;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogFormat;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.derive.SortedView;
import dev.colonnade.internal.derive.StateTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a catalog says of who may get in whose way. The keys of each {@linkplain Catalog#groupOf
 * group} are spread over its {@linkplain Stripe stripes}. Immutable.
 */
final class Lineage {
  private final Catalog catalog;
  private final Map<Integer, Layout> layouts = new HashMap<>();

  /** The group of each table but the schedule. */
  private final Map<Integer, Integer> groups = new HashMap<>();

  /** The views whose every entry belongs to one record, and is written with it. */
  private final Set<Integer> copies = new HashSet<>();

  private Lineage(Catalog catalog) {
    this.catalog = catalog;
    for (Layout layout : catalog.allParts()) {
      layouts.put(layout.table().id(), layout);
      catalog
          .groupOf(layout.schema().name())
          .ifPresent(group -> groups.put(layout.table().id(), group));
    }
    catalog.derivations().stream()
        .filter(SortedView.class::isInstance)
        .forEach(view -> copies.add(view.targets().get(0).table().id()));
  }

  /** With no catalog, or that of an unfinished clone, there are no tables. */
  static Lineage of(byte @Nullable [] catalog) {
    return new Lineage(
        catalog == null || Arrays.equals(catalog, CatalogFormat.incomplete())
            ? Catalog.EMPTY
            : CatalogFormat.decode(catalog));
  }

  @Nullable Table table(int id) {
    Layout layout = layouts.get(id);
    return layout == null ? null : layout.table();
  }

  boolean has(Table table) {
    return layouts.containsKey(table.id());
  }

  /** Returns whether a table is too new for the catalog to have, or to have retired. */
  boolean predates(Table table) {
    return catalog.predates(table);
  }

  List<Table> families() {
    return Lists.transform(catalog.families(), Layout::table);
  }

  /** Returns whether a table is a family without views, which a write need not read. */
  boolean isPlain(Table table) {
    Layout layout = layouts.get(table.id());
    return layout != null && !table.derived() && catalog.derivationsOf(layout).isEmpty();
  }

  /** Returns whether a view has to see the expired records of a family, to take them out. */
  boolean needsExpired(Table table) {
    Layout layout = layouts.get(table.id());
    return layout != null && catalog.isScheduled(layout);
  }

  /**
   * Returns no stripes for an unknown table, nor for the schedule: an item of that changes only
   * with its record.
   */
  List<Stripe.Id> stripesOfGroup(Table table) {
    Integer group = groups.get(table.id());
    return group == null ? List.of() : Stripe.Id.allOf(group);
  }

  /** As {@link #stripesOfGroup}; for a row of the schedule, those of its family. */
  List<Stripe.Id> stripesOfRow(Table table, byte[] row) {
    Table owner = table.schema().equals(Schedule.SCHEMA) ? table(Schedule.familyOf(row)) : table;
    return owner == null ? List.of() : stripesOfGroup(owner);
  }

  /** Returns whether a span is that of one record. */
  boolean isOneKey(Table table, Span span) {
    byte[] start = span.start().prefix();
    return span.equals(Span.of(start))
        && requireNonNullElseGet(layouts.get(table.id()), () -> new Layout(table))
            .isWholeKey(start);
  }

  /** Returns the stripes through which every change to a span is committed. */
  List<Stripe.Id> stripesToRead(Table table, Span span) {
    Integer group = groups.get(table.id());
    byte[] key =
        group == null || copies.contains(table.id())
            ? null
            : stripedKeyOf(requireNonNull(layouts.get(table.id())), span);
    return key == null
        ? stripesOfGroup(table)
        : List.of(
            new Stripe.Id(
                requireNonNull(group),
                Math.floorMod(
                    Hashing.murmur3_32_fixed().hashBytes(key).asInt(), Stripe.PER_GROUP)));
  }

  List<Stripe.Id> stripesToWrite(Table table, Span span) {
    return copies.contains(table.id()) ? List.of() : stripesToRead(table, span);
  }

  /**
   * What a view keeps of a record or a group starts with the key of that, and so shares its stripe.
   */
  private byte @Nullable [] stripedKeyOf(Layout layout, Span span) {
    byte[] start = span.start().prefix();
    if (StateTable.is(layout)) {
      boolean isInOneRow = start.length > 0 && Span.of(layout.rowFieldsOf(start)).encloses(span);
      return isInOneRow ? StateTable.part(start, 0) : null;
    }
    return isOneKey(layout.table(), span) ? start : null;
  }

  /** Returns the families whose writers have to learn of {@code next} before they go on. */
  List<Table> changedIn(Lineage next) {
    SetMultimap<Integer, Table> before = tablesByGroup();
    SetMultimap<Integer, Table> after = next.tablesByGroup();
    return families().stream()
        .filter(
            family ->
                !next.has(family)
                    || !before
                        .get(groups.get(family.id()))
                        .equals(after.get(next.groups.get(family.id()))))
        .toList();
  }

  private SetMultimap<Integer, Table> tablesByGroup() {
    SetMultimap<Integer, Table> tables = HashMultimap.create();
    groups.forEach((id, group) -> tables.put(group, requireNonNull(table(id))));
    return tables;
  }
}
