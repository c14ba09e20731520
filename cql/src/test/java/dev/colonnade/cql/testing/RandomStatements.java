package dev.colonnade.cql.testing;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlType;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads and writes of one table that are valid, or nearly so. */
public record RandomStatements(RandomTerms dice, CqlTable table) {
  private static final CqlType INT = CqlType.of("int");

  public String next() {
    String statement = dice.chance(55) ? select() : dice.chance(85) ? write() : batch();
    return dice.chance(2) ? withoutOneWord(statement) : statement;
  }

  private String withoutOneWord(String statement) {
    List<String> words = new ArrayList<>(Splitter.on(' ').splitToList(unmarked(statement)));
    int index = dice.below(words.size());
    if (!words.get(index).contains("'")) {
      words.remove(index);
    }
    return String.join(" ", words);
  }

  /** Returns a statement with values in place of its bind markers. */
  public static String unmarked(String statement) {
    return statement.replaceAll("[«»]", "");
  }

  private Column column() {
    return dice.pick(List.copyOf(table.columns().values()));
  }

  private Column valueColumn() {
    List<Column> values =
        table.columns().values().stream().filter(column -> !column.isKey()).toList();
    return values.isEmpty() || dice.chance(3) ? column() : dice.pick(values);
  }

  private String nameOf(Column column) {
    return dice.chance(1) ? "nope" : column.toString();
  }

  private String select() {
    List<Column> clustering = table.clustering();
    Optional<Column> vector =
        table.columns().values().stream()
            .filter(column -> column.type().kind() == CqlType.Kind.VECTOR)
            .findFirst();
    String order = "";
    if (vector.isPresent() && dice.chance(15)) {
      order = " ORDER BY " + vector.get() + " ANN OF [1.0, 2.0]" + dice.maybe(85, " LIMIT 3");
    } else if (dice.chance(clustering.isEmpty() ? 3 : 25)) {
      boolean reverses = dice.chance(50);
      order =
          " ORDER BY "
              + Wording.list(
                  Lists.transform(
                      startOf(clustering),
                      column ->
                          column
                              + (column.descends() != (reverses != dice.chance(10))
                                  ? " DESC"
                                  : " ASC")));
    }
    boolean isDistinct = dice.chance(5);
    return "SELECT "
        + dice.maybe(3, "JSON ")
        + (isDistinct
            ? "DISTINCT "
                + Wording.list(startOf(table.partitionKey()))
                + dice.maybe(30, ", " + column())
            : dice.chance(50) ? "*" : dice.several(1, 2, this::selector))
        + " FROM "
        + table.name()
        + where(
            dice.chance(75) ? 95 : 20, isDistinct ? 15 : 55, table.indexes().isEmpty() ? 15 : 55)
        + dice.maybe(8, " GROUP BY " + Wording.list(startOf(table.primaryKey())))
        + order
        + (order.contains("ANN")
            ? ""
            : dice.maybe(6, " PER PARTITION LIMIT 2")
                + dice.maybe(20, " LIMIT " + dice.pick("10", "10", "10", "«10»", "«10»", "0")))
        + dice.maybe(18, " ALLOW FILTERING");
  }

  /** Returns the first few of some columns, or now and then any one of the table's. */
  private List<Column> startOf(List<Column> columns) {
    return columns.isEmpty() || dice.chance(15)
        ? List.of(column())
        : columns.subList(0, 1 + dice.below(columns.size()));
  }

  private String selector() {
    Column column = column();
    CqlType type = column.type();
    if (dice.chance(60)) {
      return nameOf(column) + dice.maybe(5, " AS n");
    } else if (type.isCollection() && dice.chance(50)) {
      return dice.pick(
          column + "[" + dice.valid(type.keys()) + "]",
          "collection_count(" + column + ")",
          "map_keys(" + column + ")");
    }
    return dice.pick(
            "count(*)",
            "count(§)",
            "min(§)",
            "max(§)",
            "sum(§)",
            "avg(§)",
            "writetime(§)",
            "ttl(§)",
            "toJson(§)",
            "toDate(§)",
            "CAST(§ AS text)",
            "CAST(§ AS double)",
            "§ + 1",
            "§.street",
            "token(" + Wording.list(table.partitionKey()) + ")",
            "now()",
            "1",
            "(int) 1",
            "abs(§)")
        .replace("§", column.toString());
  }

  /** The figures are the chances of a test on each part of the table. */
  private String where(int onPartition, int onClustering, int onOthers) {
    List<String> tests = new ArrayList<>();
    table.partitionKey().stream()
        .filter(unused -> dice.chance(onPartition))
        .forEach(column -> tests.add(test(column, 88)));
    if (dice.chance(tests.isEmpty() ? 15 : 1)) {
      tests.add(
          "token("
              + Wording.list(startOf(table.partitionKey()))
              + ") "
              + dice.pick(">", "<=", "=")
              + " "
              + dice.value(CqlType.of("bigint")));
    }
    List<Column> clustering = table.clustering();
    for (int i = 0; i < clustering.size() && dice.chance(onClustering); i++) {
      if (dice.chance(7)) {
        List<Column> tuple = clustering.subList(i, Math.min(clustering.size(), i + 2));
        Supplier<String> values =
            () ->
                "("
                    + Wording.list(Lists.transform(tuple, column -> dice.value(column.type())))
                    + ")";
        tests.add(
            "("
                + Wording.list(tuple)
                + ") "
                + (dice.chance(25)
                    ? "IN (" + dice.several(1, 2, values) + ")"
                    : dice.pick("= ", "> ", "<= ") + values.get()));
        i += dice.chance(85) ? 1 : 0;
      } else if (dice.chance(93)) {
        tests.add(test(clustering.get(i), onClustering > 90 ? 92 : 60));
      }
    }
    List<Column> indexed =
        table.columns().values().stream()
            .filter(
                column -> table.indexes().stream().anyMatch(index -> index.covers(column.name())))
            .toList();
    for (int chance = onOthers; dice.chance(chance); chance /= 2) {
      tests.add(test(indexed.isEmpty() || dice.chance(25) ? column() : dice.pick(indexed), 60));
    }
    if (tests.size() > 1 && dice.chance(15)) {
      Collections.reverse(tests);
    }
    return tests.isEmpty() ? "" : " WHERE " + String.join(dice.chance(1) ? " OR " : " AND ", tests);
  }

  private String test(Column column, int chanceOfEquality) {
    CqlType type = column.type();
    String name = nameOf(column);
    if (type.isCollection() && dice.chance(type.frozen() ? 30 : 90)) {
      return switch (dice.below(type.kind() == CqlType.Kind.MAP || dice.chance(10) ? 3 : 1)) {
        case 0 -> name + " CONTAINS " + dice.value(type.values());
        case 1 -> name + " CONTAINS KEY " + dice.value(type.keys());
        default -> name + "[" + dice.valid(type.keys()) + "] = " + dice.value(type.values());
      };
    } else if (dice.chance(chanceOfEquality)) {
      return name + " = " + dice.value(type);
    }
    return switch (dice.below(10)) {
      case 0, 1, 2 -> name + " IN (" + dice.several(1, 3, () -> dice.value(type)) + ")";
      case 3, 4, 5, 6 -> name + dice.pick(" > ", " >= ", " < ", " <= ") + dice.value(type);
      case 7, 8 ->
          name
              + " > "
              + dice.value(type)
              + " AND "
              + name
              + dice.pick(" < ", " <= ", " <= ", " > ")
              + dice.value(type);
      default ->
          name
              + dice.pick(" != §", " LIKE 'a%'", " IS NOT NULL", " BETWEEN § AND §", " CONTAINS §")
                  .replace("§", dice.valid(type));
    };
  }

  private String write() {
    return switch (dice.below(table.hasCounters() ? 20 : 3)) {
      case 0 -> insert();
      case 1, 3, 4, 5 -> delete();
      default ->
          "UPDATE "
              + table.name()
              + using()
              + " SET "
              + dice.several(1, 2, this::assignment)
              + where(98, 96, 3)
              + condition();
    };
  }

  private String insert() {
    List<Column> columns =
        table.columns().values().stream()
            .filter(column -> dice.chance(column.isKey() ? 95 : 45))
            .toList();
    String row =
        dice.chance(8)
                && columns.stream()
                    .filter(Column::isKey)
                    .allMatch(column -> column.type().is("int", "text"))
            ? " JSON '{"
                + columns.stream()
                    .filter(
                        column ->
                            column.type().is("int", "text") && !column.toString().startsWith("\""))
                    .map(
                        column ->
                            "\""
                                + nameOf(column)
                                + "\": "
                                + dice.pick("1", "\"1\"", "\"1\"", "\"1\"", "\"a\"", "null"))
                    .collect(joining(", "))
                + "}'"
            : " ("
                + Wording.list(Lists.transform(columns, this::nameOf))
                + dice.maybe(2, ", v")
                + ") VALUES ("
                + Wording.list(Lists.transform(columns, column -> dice.value(column.type())))
                + ")";
    return "INSERT INTO " + table.name() + row + dice.maybe(15, " IF NOT EXISTS") + using();
  }

  private String delete() {
    return "DELETE "
        + dice.maybe(35, dice.several(1, 2, () -> partOf(valueColumn())) + " ")
        + "FROM "
        + table.name()
        + dice.maybe(30, using())
        + where(98, dice.chance(50) ? 96 : 60, 3)
        + condition();
  }

  private String partOf(Column column) {
    CqlType type = column.type();
    if (type.isCollection() && dice.chance(50)) {
      return column + "[" + dice.value(type.kind() == CqlType.Kind.LIST ? INT : type.keys()) + "]";
    }
    return nameOf(column)
        + dice.maybe(
            type.kind() == CqlType.Kind.USER ? 50 : 1, dice.pick(".street", ".street", ".nope"));
  }

  private String assignment() {
    Column column = valueColumn();
    CqlType type = column.type();
    if (dice.chance(type.is("counter") ? 92 : type.isCollection() ? 50 : 5)) {
      String value =
          type.kind() == CqlType.Kind.MAP && dice.chance(40)
              ? "{" + dice.valid(type.keys()) + "}"
              : dice.value(type);
      return column
          + dice.pick(" = § + ¶", " = § + ¶", " = § - ¶", " += ¶", " -= ¶", " = ¶ + §")
              .replace("§", column.toString())
              .replace("¶", value);
    }
    return compare(column, " = ");
  }

  private String compare(Column column, String operator) {
    String target = partOf(column);
    return target
        + operator
        + dice.value(
            target.endsWith("]")
                ? column.type().values()
                : target.endsWith(".street") ? CqlType.of("text") : column.type());
  }

  private String condition() {
    return dice.chance(75)
        ? ""
        : " IF "
            + (dice.chance(35)
                ? "EXISTS"
                : dice.chance(20)
                    ? test(valueColumn(), 0)
                    : compare(valueColumn(), dice.pick(" = ", " = ", " != ", " < ")));
  }

  private String using() {
    return dice.maybe(
        18,
        " USING "
            + dice.pick(
                "TTL 60",
                "TTL «60»",
                "TTL 60",
                "TIMESTAMP 1",
                "TIMESTAMP «1»",
                "TTL 60 AND TIMESTAMP 1",
                "TTL -1",
                "TTL 700000000"));
  }

  /**
   * It has no markers, whose values would decide whether a conditional batch keeps to one
   * partition.
   */
  private String batch() {
    return unmarked(
        "BEGIN "
            + dice.pick(
                "", "", "UNLOGGED ", table.hasCounters() ? "COUNTER " : dice.maybe(30, "COUNTER "))
            + "BATCH"
            + dice.maybe(50, using())
            + " "
            + write()
            + "; "
            + dice.maybe(70, write() + "; ")
            + "APPLY BATCH");
  }
}
