package dev.colonnade.testkit.logic;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.values.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Brings to Colonnade what a file's set-up has made in SQLite, as queries come to need it. A table
 * becomes a column family, an index a view, and a view a WITH.
 */
final class Translation {
  /** The key of a family whose table has none. */
  private static final String RECORD_NUMBER = "rowid";

  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern STAR = Pattern.compile("(SELECT|ALL|DISTINCT|[,.])\\s*\\*");

  /**
   * A column family, as it was last copied.
   *
   * @param fields its key, and then the others
   * @param schema the statements that made it and its views, by their names
   */
  private record Family(
      List<String> fields, Map<String, String> schema, Set<List<Object>> records) {}

  private final SqlRunner sqlite;
  private final SqlRunner colonnade;
  private final Map<String, Family> families = new HashMap<>();

  /** The words that have been looked up since the last statement of the set-up that has them. */
  private final Set<String> current = new HashSet<>();

  /** The SELECT of each of SQLite's views. */
  private final Map<String, String> views = new HashMap<>();

  Translation(SqlRunner sqlite, SqlRunner colonnade) {
    this.sqlite = sqlite;
    this.colonnade = colonnade;
  }

  void setUp(String statement) throws SQLException {
    sqlite.run(statement);
    words(statement).forEach(current::remove);
  }

  /** Returns the query as Colonnade takes it, having copied the tables that it reads. */
  String translate(String query) throws SQLException {
    Map<String, String> with = new LinkedHashMap<>();
    provide(query, with);
    String definitions =
        with.entrySet().stream()
            .map(each -> each.getKey() + " AS (" + each.getValue() + ")")
            .collect(joining(", "));
    return (with.isEmpty() ? "" : "WITH " + definitions + "\n") + query + " ALLOW FILTERING";
  }

  private void provide(String query, Map<String, String> with) throws SQLException {
    for (String name : words(query)) {
      if (current.add(name)) {
        refresh(name);
      }
      Family family = families.get(name);
      if (views.containsKey(name)) {
        provide(views.get(name), with);
        with.put(name, views.get(name));
      } else if (family != null
          && family.fields().get(0).equals(RECORD_NUMBER)
          && STAR.matcher(query).find()) {
        String shown = String.join(", ", Iterables.skip(family.fields(), 1));
        with.put(name, "SELECT " + shown + " FROM main." + name);
      }
    }
  }

  private static List<String> words(String sql) {
    return WORD.matcher(sql).results().map(MatchResult::group).distinct().toList();
  }

  private void refresh(String name) throws SQLException {
    views.remove(name);
    for (List<Object> found :
        sqlite.run("SELECT type, sql FROM sqlite_schema WHERE name = '" + name + "'")) {
      if (found.get(0).equals("view")) {
        views.put(name, found.get(1).toString().replaceFirst("(?s).*? AS\\s", ""));
      } else if (found.get(0).equals("table")) {
        copy(name);
      }
    }
  }

  /** Writes only what has changed, so that the views have to follow deletes too. */
  private void copy(String table) throws SQLException {
    Family now = read(table);
    Family before = families.put(table, now);
    boolean isKept = before != null && before.schema().equals(now.schema());
    if (before != null && !isKept) {
      for (String name : Lists.reverse(List.copyOf(before.schema().keySet()))) {
        colonnade.run((name.equals(table) ? "DROP COLUMN FAMILY " : "DROP VIEW ") + name);
      }
    }
    for (String create : isKept ? List.<String>of() : now.schema().values()) {
      colonnade.run(create);
    }
    Set<List<Object>> stored = isKept ? before.records() : Set.of();
    for (List<List<Object>> gone :
        Iterables.partition(Sets.difference(stored, now.records()), 500)) {
      String keys = literals(Lists.transform(gone, record -> record.get(0)));
      colonnade.run("DELETE FROM " + table + " WHERE " + now.fields().get(0) + " IN " + keys);
    }
    for (List<List<Object>> added :
        Iterables.partition(Sets.difference(now.records(), stored), 500)) {
      String records = added.stream().map(Translation::literals).collect(joining(", "));
      colonnade.run("INSERT INTO " + table + " VALUES " + records);
    }
  }

  private static String literals(List<Object> values) {
    return values.stream().map(Values::toLiteral).collect(joining(", ", "(", ")"));
  }

  private Family read(String table) throws SQLException {
    List<String> fields = new ArrayList<>(List.of(RECORD_NUMBER));
    List<String> values = new ArrayList<>();
    for (List<Object> column :
        sqlite.run("SELECT name, type, pk FROM pragma_table_info('" + table + "')")) {
      String name = column.get(0).toString();
      String type = typeOf(column.get(1).toString());
      // * shows the key first, so only a first column can be it.
      if (values.isEmpty() && column.get(2).equals(1) && type.equals("bigint")) {
        fields.set(0, name);
      } else {
        fields.add(name);
        values.add(name + " " + type + " NULL");
      }
    }
    Map<String, String> schema = new LinkedHashMap<>();
    schema.put(
        table,
        "CREATE COLUMN FAMILY %s (KEY (%s bigint), VALUE (%s))"
            .formatted(table, fields.get(0), String.join(", ", values)));
    for (List<Object> index :
        sqlite.run("SELECT name, \"unique\" FROM pragma_index_list('" + table + "')")) {
      String name = index.get(0).toString();
      schema.put(name, view(name, index.get(1).equals(1), table, fields.get(0)));
    }
    String all = "SELECT " + String.join(", ", fields) + " FROM " + table;
    return new Family(fields, schema, new LinkedHashSet<>(sqlite.run(all)));
  }

  private static String typeOf(String declared) {
    return switch (declared) {
      case "INTEGER" -> "bigint";
      case "FLOAT" -> "double";
      default -> "text";
    };
  }

  private String view(String index, boolean isUnique, String table, String key)
      throws SQLException {
    List<String> sorted = new ArrayList<>();
    for (List<Object> column :
        sqlite.run("SELECT name, \"desc\" FROM pragma_index_xinfo('" + index + "') WHERE key")) {
      sorted.add(column.get(0) + (column.get(1).equals(1) ? " DESC" : ""));
    }
    int keySize = sorted.size() > 1 ? 1 : 0;
    if (!isUnique) {
      sorted.add(key);
    }
    return "CREATE %sVIEW %s FROM %s (KEY (%s), COLUMN (%s))"
        .formatted(
            isUnique ? "UNIQUE " : "",
            index,
            table,
            String.join(", ", sorted.subList(0, keySize)),
            String.join(", ", sorted.subList(keySize, sorted.size())));
  }
}
