package dev.colonnade.modeler;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlPrinter;
import dev.colonnade.cql.CqlSelect;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.cql.CqlType;
import dev.colonnade.cql.Relation;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says what would serve a SELECT of CQL from one partition: another table, or an index. */
final class CqlQueryAdvice {
  private final CqlSelect select;
  private final CqlTable table;
  private final CqlTables tables;

  /** The columns that it tests with = or IN, and those that it tests with a bound. */
  private final List<Column> equal;

  private final List<Column> ranged;

  private CqlQueryAdvice(CqlSelect select, CqlTables tables) {
    this.select = select;
    this.table = select.table();
    this.tables = tables;
    this.equal =
        columnsTested(
            each ->
                !each.isContainment()
                    && (each.operator() == Operator.EQ || each.operator().isIn()));
    this.ranged = columnsTested(each -> each.operator().isBound());
  }

  static Advice of(CqlSelect select, CqlTables tables) {
    return new CqlQueryAdvice(select, tables).advise();
  }

  private List<Column> columnsTested(Predicate<Relation> form) {
    return select.where().stream()
        .filter(each -> !each.isOnToken() && form.test(each))
        .flatMap(each -> each.columns().stream())
        .distinct()
        .map(this::column)
        .toList();
  }

  private Column column(CqlName name) {
    return requireNonNull(table.columns().get(name));
  }

  private Advice advise() {
    Optional<Relation> containment =
        select.where().stream().filter(Relation::isContainment).findFirst();
    if (containment.isPresent()) {
      return indexFor(containment.get());
    } else if (Stream.concat(equal.stream(), ranged.stream())
        .anyMatch(column -> column.type().is("counter", "duration"))) {
      return Advice.ofHelp(
          "a counter or a duration can be in no key or index: filter in the client");
    } else if (equal.isEmpty() && ranged.isEmpty()) {
      return Advice.ofHelp(
          "name a partition, with = on " + Wording.visible(Wording.list(table.partitionKey())));
    }
    // Cassandra never chooses a view or another table by itself, so one may be there already.
    return tables.all().stream()
        .filter(
            other ->
                (other.isViewOf(table) || CqlTables.isCopyOf(other, table))
                    && isKeyedForQuery(other))
        .findFirst()
        .map(this::reading)
        .orElseGet(() -> Advice.ofFix(newTable()));
  }

  private boolean isKeyedForQuery(CqlTable other) {
    Set<CqlName> prefix =
        other.primaryKey().stream().limit(equal.size()).map(Column::name).collect(toImmutableSet());
    return equal.size() == select.where().size()
        && equal.size() >= other.partitionKey().size()
        && prefix.equals(Set.copyOf(Lists.transform(equal, Column::name)));
  }

  private Advice reading(CqlTable other) {
    Stream<CqlName> selected =
        select.selectors().isEmpty()
            ? table.columns().keySet().stream()
            : select.selectors().stream().flatMap(each -> each.value().columns());
    return Advice.ofHelp(
        selected.allMatch(other.columns()::containsKey)
            ? "read it from " + other.name().cited() + ", which has that key"
            : "look the key up in "
                + other.name().cited()
                + ", and then read "
                + table.name().cited());
  }

  private String newTable() {
    List<Column> partition = new ArrayList<>(equal);
    List<String> comments =
        Lists.newArrayList("Write each row to this table too, and read it there.");
    // Without a bucket, these would put the whole table in one partition, or in two.
    if (equal.stream().allMatch(column -> column.type().is("boolean"))) {
      boolean isByTime = !ranged.isEmpty() && CqlTables.isTime(ranged.get(0));
      Column bucket =
          isByTime
              ? timeBucket(ranged.get(0))
              : CqlFixes.newColumn(table, "shard", CqlType.of("int"));
      partition.add(bucket);
      comments.add(
          bucket.name().cited()
              + (isByTime
                  ? " is a time bucket: read each one that the range touches."
                  : " spreads the rows, by a hash of their key: read every shard."));
    }
    if (ranged.size() > 1) {
      comments.add(
          "A key serves one range: test " + ranged.get(1).name().cited() + " in the client.");
    }
    return CqlFixes.rekeyed(table, newName(), partition, clustering())
        + "\n-- "
        + String.join("\n-- ", comments);
  }

  private Column timeBucket(Column time) {
    return CqlFixes.newColumn(
        table,
        time.name().stored() + (time.type().is("date") ? "_month" : "_day"),
        CqlType.of("date"));
  }

  /** The range, then the order, then the old key, so that no two rows become one. */
  private List<Column> clustering() {
    Stream<Column> order =
        select.orderBy().stream()
            .filter(each -> each.annOf() == null)
            .map(each -> column(each.column()).as(CqlTable.Role.CLUSTERING, each.descends()));
    return Streams.concat(ranged.stream().limit(1), order, table.primaryKey().stream()).toList();
  }

  private CqlName newName() {
    String stem =
        table.name().stored().replaceFirst("_by_.*", "")
            + "_by_"
            + (equal.isEmpty() ? ranged.subList(0, 1) : equal)
                .stream()
                    .map(column -> column.name().stored().replaceAll("\\W", "_"))
                    .collect(joining("_"));
    return Stream.iterate(1, n -> n + 1)
        .map(n -> CqlName.of(n == 1 ? stem : stem + "_v" + n, table.place()))
        .filter(name -> !name.equals(table.name()) && !tables.has(table.keyspace(), name))
        .findFirst()
        .orElseThrow();
  }

  private Advice indexFor(Relation test) {
    Column column = column(test.columns().get(0));
    CqlTable.Target.Part part =
        switch (test.operator()) {
          case CONTAINS -> CqlTable.Target.Part.VALUES;
          case CONTAINS_KEY -> CqlTable.Target.Part.KEYS;
          default -> CqlTable.Target.Part.ENTRIES;
        };
    List<CqlTable.Target> target = List.of(new CqlTable.Target(column.name(), part));
    if (column.type().isMultiCell()
        && table.view() == null
        && table.indexes().stream().noneMatch(index -> index.targets().equals(target))) {
      return Advice.ofFix(
          CqlPrinter.ofAdvice()
                  .index(
                      table,
                      new Index(column.name(), /* isNamed= */ false, target, "sai", Map.of()))
              + ";");
    }
    return Advice.ofHelp(
        "keep a second table with a row for each element of "
            + column.name().cited()
            + ", and that element as its partition key");
  }
}
