package dev.colonnade.cql.testing;

import static java.util.stream.Collectors.joining;

import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Changes of schema that are valid, or nearly so. */
public final class RandomSchemaChanges {
  private static final List<String> COMPOUND_TYPES =
      List.of(
          "list<int>",
          "set<text>",
          "map<text, int>",
          "map<int, frozen<list<text>>>",
          "frozen<list<int>>",
          "frozen<set<text>>",
          "frozen<map<text, int>>",
          "address",
          "frozen<address>",
          "list<frozen<address>>",
          "tuple<int, text>",
          "vector<float, 2>");
  private static final List<String> DOUBTFUL_TYPES =
      List.of(
          "counter",
          "list<list<int>>",
          "set<duration>",
          "map<text, counter>",
          "frozen<int>",
          "list<address>",
          "string",
          "map<text>",
          "nope",
          "list<tuple<int, int>>",
          "frozen<list<list<int>>>",
          "vector<int, 0>",
          "list<duration>");
  private static final List<String> OPTIONS =
      List.of(
          "default_time_to_live = 60",
          "gc_grace_seconds = 3600",
          "comment = 'a'",
          "compaction = {'class': 'LeveledCompactionStrategy'}",
          "caching = {'keys': 'NONE'}",
          "compression = {'class': 'ZstdCompressor'}",
          "bloom_filter_fp_chance = 0.05",
          "speculative_retry = '95PERCENTILE'",
          "compression = {'enabled': false}");
  private static final List<String> DOUBTFUL_OPTIONS =
      List.of(
          "default_time_to_live = -1",
          "gc_grace_seconds = 0",
          "gc_grace_seconds = 'soon'",
          "ttl = 5",
          "compaction = {'class': 'Nope'}",
          "compaction = 'a'",
          "read_repair_chance = 0.1",
          "bloom_filter_fp_chance = 2",
          "caching = 'ALL'",
          "compression = {'sstable_compression': 'LZ4Compressor'}",
          "compaction = {'min_threshold': 2}");

  private final RandomTerms dice;
  private int names;

  public RandomSchemaChanges(RandomTerms dice) {
    this.dice = dice;
  }

  public String next(List<CqlTable> tables) {
    if (tables.size() < 3 || dice.chance(20)) {
      return createTable();
    }
    CqlTable table = dice.pick(tables);
    return switch (dice.below(10)) {
      case 0, 1, 2, 3 -> createIndex(table);
      case 4, 5, 6 -> alterTable(table);
      case 7 -> createView(table);
      case 8 -> changeType();
      default ->
          "DROP "
              + dice.pick("TABLE ", "INDEX ", "MATERIALIZED VIEW ")
              + dice.maybe(30, "IF EXISTS ")
              + (dice.chance(30)
                  ? table.name()
                  : table.indexes().isEmpty() ? "nope" : dice.pick(table.indexes()).name());
    };
  }

  private String type(boolean isKey) {
    if (dice.chance(2)) {
      return dice.pick(DOUBTFUL_TYPES);
    }
    return dice.chance(isKey ? 6 : 45)
        ? dice.pick(COMPOUND_TYPES)
        : dice.chance(50) ? dice.pick("int", "text") : dice.pick(RandomTerms.NATIVE_TYPES);
  }

  private String option() {
    return dice.pick(dice.chance(20) ? DOUBTFUL_OPTIONS : OPTIONS);
  }

  private String createTable() {
    List<String> partition = List.of("p", "q").subList(0, dice.chance(35) ? 2 : 1);
    List<String> clustering = List.of("a", "b", "c").subList(0, dice.below(4));
    boolean counts = dice.chance(10);
    List<String> columns = new ArrayList<>();
    Stream.concat(partition.stream(), clustering.stream())
        .forEach(
            name -> columns.add(name + " " + type(/* isKey= */ true) + dice.maybe(1, " STATIC")));
    for (String name : List.of("v", "w", "\"V\"", "x", "y", "z").subList(0, 2 + dice.below(5))) {
      columns.add(
          name
              + " "
              + (counts ? "counter" : type(/* isKey= */ false))
              + dice.maybe(clustering.isEmpty() ? 1 : 20, " STATIC"));
    }
    List<String> options = new ArrayList<>();
    if (!clustering.isEmpty() && dice.chance(40)) {
      options.add(
          "CLUSTERING ORDER BY ("
              + clustering.stream()
                  .filter(unused -> dice.chance(93))
                  .map(name -> name + dice.pick(" ASC", " DESC"))
                  .collect(joining(", "))
              + ")");
    }
    if (dice.chance(25)) {
      options.add(option());
    }
    return "CREATE TABLE "
        + dice.maybe(10, "IF NOT EXISTS ")
        + "t"
        + names++
        + " ("
        + Wording.list(columns)
        + dice.maybe(1, ", v int")
        + dice.maybe(1, ", order int")
        + ", PRIMARY KEY (("
        + Wording.list(partition)
        + ")"
        + clustering.stream().map(name -> ", " + name).collect(joining())
        + dice.maybe(3, dice.pick(", p", ", nope"))
        + "))"
        + (options.isEmpty() ? "" : " WITH " + String.join(" AND ", options));
  }

  private Column column(CqlTable table) {
    return dice.pick(List.copyOf(table.columns().values()));
  }

  private String createIndex(CqlTable table) {
    Column column = column(table);
    String target =
        dice.chance(column.type().isCollection() ? 55 : 4)
            ? dice.pick("KEYS", "VALUES", "ENTRIES", "FULL") + "(" + column + ")"
            : column.toString();
    return "CREATE INDEX "
        + dice.maybe(15, "IF NOT EXISTS ")
        + dice.maybe(30, "i" + dice.below(6) + " ")
        + "ON "
        + table.name()
        + " ("
        + target
        + dice.maybe(2, ", v")
        + ")"
        + dice.maybe(60, " USING 'sai'")
        + dice.maybe(6, " WITH OPTIONS = {'case_sensitive': 'false'}");
  }

  private String alterTable(CqlTable table) {
    String known = dice.chance(8) ? "nope" : column(table).toString();
    String fresh =
        table.dropped().isEmpty() || dice.chance(30)
            ? "n" + names++
            : dice.pick(List.copyOf(table.dropped().keySet())).toString();
    return "ALTER TABLE "
        + (dice.chance(4) ? dice.maybe(50, "IF EXISTS ") + "nope" : table.name())
        + switch (dice.below(8)) {
          case 0, 1, 2 ->
              " ADD "
                  + dice.maybe(15, "IF NOT EXISTS ")
                  + (dice.chance(15) ? known : fresh)
                  + " "
                  + (dice.chance(8) ? "counter" : type(/* isKey= */ false))
                  + dice.maybe(15, " STATIC");
          case 3, 4 -> " DROP " + dice.maybe(15, "IF EXISTS ") + known;
          case 5 -> " RENAME " + known + " TO " + dice.pick("r" + names++, "v");
          case 6 -> " WITH " + option();
          default -> dice.chance(50) ? " ALTER " + known + " TYPE blob" : " WITH " + option();
        };
  }

  private String createView(CqlTable table) {
    List<Column> key =
        Stream.concat(
                Stream.generate(() -> column(table)).limit(dice.chance(10) ? 2 : 1),
                table.primaryKey().stream().filter(unused -> dice.chance(95)))
            .distinct()
            .toList();
    return "CREATE MATERIALIZED VIEW m"
        + names++
        + " AS SELECT "
        + (dice.chance(50)
            ? "*"
            : Wording.list(key.subList(dice.chance(10) ? key.size() / 2 : 0, key.size())))
        + " FROM "
        + table.name()
        + " WHERE "
        + key.stream()
            .filter(unused -> dice.chance(96))
            .map(column -> column + (dice.chance(8) ? dice.pick(" = 1", " = 'a'") : " IS NOT NULL"))
            .collect(joining(" AND "))
        + " PRIMARY KEY ("
        + Wording.list(key)
        + ")";
  }

  private String changeType() {
    String name = dice.pick("address", "u0", "u1");
    return switch (dice.below(5)) {
      case 0, 1 ->
          "CREATE TYPE "
              + dice.maybe(20, "IF NOT EXISTS ")
              + name
              + " (f "
              + type(/* isKey= */ false)
              + dice.pick(", g int", ", g text", ", f int")
              + ")";
      case 2 ->
          "ALTER TYPE "
              + name
              + " ADD "
              + dice.pick("f", "f" + names++)
              + " "
              + type(/* isKey= */ true);
      case 3 -> "ALTER TYPE " + name + " RENAME g TO " + dice.pick("f", "h");
      default -> "DROP TYPE " + dice.maybe(30, "IF EXISTS ") + dice.pick("u0", "u1");
    };
  }
}
