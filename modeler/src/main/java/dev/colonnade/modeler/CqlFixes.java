package dev.colonnade.modeler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.cql.CqlName;
import dev.colonnade.ddl.cql.CqlPrinter;
import dev.colonnade.ddl.cql.CqlSelect;
import dev.colonnade.ddl.cql.CqlTable;
import dev.colonnade.ddl.cql.CqlTable.Column;
import dev.colonnade.ddl.cql.CqlTable.Index;
import dev.colonnade.ddl.cql.CqlType;
import dev.colonnade.ddl.cql.Relation;
import dev.colonnade.ddl.cql.Relation.Operator;
import dev.colonnade.ddl.dialect.CqlMapping;
import dev.colonnade.errors.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the fixes for a table of CQL, in CQL. */
final class CqlFixes {
  private static final CqlPrinter PRINTER = CqlPrinter.ofAdvice();

  private CqlFixes() {}

  /** Returns advice as it goes into a fix: a statement as it is, and anything else as a comment. */
  static String of(@Nullable String advice) {
    return advice == null
        ? ""
        : advice
            .lines()
            .map(line -> (line.endsWith(";") ? "" : "-- ") + Wording.visible(line))
            .collect(joining("\n"));
  }

  /**
   * Returns a table with the key and the columns of {@code wanted}, and with all else that it had.
   */
  static String reshaped(CqlTable table, FamilySchema before, FamilySchema wanted) {
    CqlMapping mapping = CqlMapping.of(wanted);
    List<Column> columns = new ArrayList<>();
    for (CqlMapping.Column each : mapping.columns()) {
      Name field = each.role() == CqlMapping.Role.FIELD ? each.field() : null;
      Column own = field == null ? null : CqlTables.columnOf(table, field).orElse(null);
      CqlTable.Role role =
          mapping.partition().contains(each)
              ? CqlTable.Role.PARTITION
              : mapping.clustering().contains(each)
                  ? CqlTable.Role.CLUSTERING
                  : own != null && own.role() == CqlTable.Role.STATIC
                      ? CqlTable.Role.STATIC
                      : CqlTable.Role.REGULAR;
      boolean keepsType =
          own != null
              && field != null
              && before.has(field)
              && before.field(field).type().equals(wanted.field(field).type());
      columns.add(
          new Column(
              own != null ? own.name() : CqlName.of(each.storedName(), table.place()),
              own != null && keepsType ? own.type() : CqlType.of(each.type()),
              role,
              each.direction() == Direction.DESC,
              own == null ? null : own.mask()));
    }
    return create(table, table.name(), columns);
  }

  /** Returns a table with another key, whose columns may be new. */
  static String rekeyed(
      CqlTable table, CqlName name, List<Column> partition, List<Column> clustering) {
    Map<CqlName, Column> columns = new LinkedHashMap<>();
    partition.forEach(
        column ->
            columns.put(
                column.name(), column.as(CqlTable.Role.PARTITION, /* descending= */ false)));
    clustering.forEach(
        column ->
            columns.putIfAbsent(
                column.name(), column.as(CqlTable.Role.CLUSTERING, column.descends())));
    table
        .columns()
        .forEach(
            (each, column) ->
                columns.putIfAbsent(
                    each, column.as(CqlTable.Role.REGULAR, /* descending= */ false)));
    return create(table, name, List.copyOf(columns.values()));
  }

  static String create(CqlTable like, CqlName name, List<Column> columns) {
    return PRINTER.table(like.reshaped(name, columns)) + ";";
  }

  /** Returns a new column whose name no column of a table has. */
  static Column newColumn(CqlTable table, String stem, CqlType type) {
    Name name =
        Name.firstFree(Wording.visible(stem), each -> CqlTables.columnOf(table, each).isEmpty());
    return new Column(
        CqlName.of(name.toString(), table.place()), type, CqlTable.Role.REGULAR, false, null);
  }

  /** Returns the index, or the second table, that would serve a SELECT from one partition. */
  static String serving(CqlSelect select) {
    CqlTable table = select.table();
    List<Relation> tests = select.where().stream().filter(each -> !each.isOnToken()).toList();
    List<Column> equal =
        columnsOf(
            table,
            tests,
            each ->
                !each.isContainment()
                    && (each.operator() == Operator.EQ || each.operator().isIn()));
    List<Column> ranged = columnsOf(table, tests, each -> each.operator().isBound());
    Optional<Relation> inside = tests.stream().filter(Relation::isContainment).findFirst();
    if (inside.isPresent()) {
      return searching(table, inside.get());
    } else if (Stream.concat(equal.stream(), ranged.stream())
        .anyMatch(column -> column.type().is("counter", "duration"))) {
      return "-- A counter or a duration can be in no key or index: filter in the client.";
    } else if (equal.isEmpty() && ranged.isEmpty()) {
      return "-- Name a partition, with = on "
          + Wording.visible(Wording.list(table.partitionKey()))
          + ".";
    }
    List<Column> clustering = new ArrayList<>(ranged.subList(0, Math.min(1, ranged.size())));
    select.orderBy().stream()
        .filter(each -> each.near() == null)
        .forEach(
            each ->
                clustering.add(
                    requireNonNull(table.columns().get(each.column()))
                        .as(CqlTable.Role.CLUSTERING, each.descends())));
    clustering.addAll(table.primaryKey());
    List<Column> partition = new ArrayList<>(equal);
    String reading = "-- Write each row to this table too, and read it there.";
    // Without a bucket, these would put the whole table in one partition, or in two.
    if (equal.stream().allMatch(column -> column.type().is("boolean"))) {
      boolean byTime = !ranged.isEmpty() && CqlTables.isTime(ranged.get(0));
      Column bucket =
          byTime
              ? newColumn(
                  table,
                  ranged.get(0).name().stored()
                      + (ranged.get(0).type().is("date") ? "_month" : "_day"),
                  CqlType.of("date"))
              : newColumn(table, "shard", CqlType.of("int"));
      partition.add(bucket);
      reading +=
          "\n-- "
              + bucket.name().cited()
              + (byTime
                  ? " is a time bucket: read each one that the range touches."
                  : " spreads the rows, by a hash of their key: read every shard.");
    }
    String by =
        (equal.isEmpty() ? ranged.subList(0, 1) : equal)
            .stream()
                .map(column -> column.name().stored().replaceAll("\\W", "_"))
                .collect(joining("_"));
    return rekeyed(
            table,
            CqlName.of(
                table.name().stored().replaceFirst("_by_.*", "")
                    + "_by_"
                    + by
                    + (table.name().stored().endsWith("_by_" + by) ? "_v2" : ""),
                table.place()),
            partition,
            clustering)
        + "\n"
        + reading
        + (ranged.size() > 1
            ? "\n-- A key serves one range: test "
                + ranged.get(1).name().cited()
                + " in the client."
            : "");
  }

  private static List<Column> columnsOf(
      CqlTable table, List<Relation> tests, Predicate<Relation> form) {
    return tests.stream()
        .filter(form)
        .flatMap(each -> each.columns().stream())
        .distinct()
        .map(name -> requireNonNull(table.columns().get(name)))
        .toList();
  }

  private static String searching(CqlTable table, Relation test) {
    Column column = requireNonNull(table.columns().get(test.columns().get(0)));
    CqlTable.Target.Part part =
        test.operator() == Operator.CONTAINS
            ? CqlTable.Target.Part.VALUES
            : test.operator() == Operator.CONTAINS_KEY
                ? CqlTable.Target.Part.KEYS
                : CqlTable.Target.Part.ENTRIES;
    List<CqlTable.Target> target = List.of(new CqlTable.Target(column.name(), part));
    if (column.type().isMultiCell()
        && table.view() == null
        && table.indexes().stream().noneMatch(index -> index.targets().equals(target))) {
      return PRINTER.index(table, new Index(column.name(), false, target, "sai", Map.of())) + ";";
    }
    return "-- Keep a second table with a row for each element of "
        + column.name().cited()
        + ", and that element as its partition key.";
  }
}
