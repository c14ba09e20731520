package dev.colonnade.benchmarks.tpch;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.values.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The 22 queries as views, each as it is written but for its ORDER BY and LIMIT. */
final class TpchViews {
  private final ColonnadeDatabase database;
  private final Session session;

  TpchViews(ColonnadeDatabase database) {
    this.database = database;
    this.session = database.session();
  }

  private static String selectOf(Query query) {
    return Iterables.getLast(query.statements())
        .replaceFirst("(?is)\\b(ORDER BY|LIMIT)\\b[^)]*$", "");
  }

  void create(Query query) {
    List<String> statements = query.statements();
    statements.subList(0, statements.size() - 1).forEach(session::execute);
    session.execute("CREATE VIEW " + query + " AS " + selectOf(query));
  }

  Multiset<Map<String, @Nullable Object>> stored(Query query) {
    return resultsOf("SELECT * FROM " + query);
  }

  Multiset<Map<String, @Nullable Object>> computed(Query query) {
    return resultsOf(selectOf(query) + " ALLOW FILTERING");
  }

  /** Each is by its headings, since a view has the fields of its key first. */
  private Multiset<Map<String, @Nullable Object>> resultsOf(String select) {
    Rows rows = session.query(select);
    Multiset<Map<String, @Nullable Object>> all = HashMultiset.create();
    for (Tuple each : rows.toList()) {
      Map<String, @Nullable Object> result = new HashMap<>();
      Streams.forEachPair(rows.headings().stream(), each.toList().stream(), result::put);
      all.add(result);
    }
    return all;
  }

  /** Reads the first ten results of each view, and returns how many there were. */
  int readHeads() {
    return Query.ALL.stream()
        .mapToInt(each -> session.query("SELECT * FROM " + each + " LIMIT 10").toList().size())
        .sum();
  }

  /** Returns some orders, each followed by its lines. */
  List<List<Tuple>> someOrders(int count) {
    return session.query("SELECT * FROM orders LIMIT ?", count).toList().stream()
        .<List<Tuple>>map(
            order ->
                ImmutableList.<Tuple>builder()
                    .add(order)
                    .addAll(
                        session
                            .query("SELECT * FROM lineitem WHERE l_orderkey = ?", order.get(0))
                            .toList())
                    .build())
        .toList();
  }

  /** Adds one of {@link #someOrders} again under another key, in one transaction. */
  void addOrder(List<Tuple> model, long key) {
    session.execute("BEGIN");
    insert(Relation.ORDERS, model.subList(0, 1), key);
    insert(Relation.LINEITEM, model.subList(1, model.size()), key);
    session.execute("COMMIT");
  }

  private void insert(Relation relation, List<Tuple> records, long key) {
    String marks =
        "(" + String.join(", ", Collections.nCopies(relation.fields().size(), "?")) + ")";
    session.execute(
        "INSERT INTO "
            + relation
            + " VALUES "
            + String.join(", ", Collections.nCopies(records.size(), marks)),
        records.stream()
            .flatMap(each -> Stream.concat(Stream.of(key), each.toList().stream().skip(1)))
            .toArray());
  }

  /**
   * Changes some records of each table: it deletes one, or writes one with the values of another,
   * or with one value of another.
   */
  void churn(int changes, Random random) {
    for (Relation relation : Relation.values()) {
      List<Tuple> records = session.query("SELECT * FROM " + relation).toList();
      int keySize = relation.key().size();
      for (int i = Math.min(changes, 1 + records.size() / 10); i > 0; i--) {
        List<@Nullable Object> record =
            new ArrayList<>(records.get(random.nextInt(records.size())).toList());
        Tuple other = records.get(random.nextInt(records.size()));
        int kind = random.nextInt(4);
        if (kind == 0 && records.size() > 100) {
          session.execute(
              "DELETE FROM "
                  + relation
                  + " WHERE "
                  + String.join(" = ? AND ", relation.key())
                  + " = ?",
              record.subList(0, keySize).toArray());
          continue;
        }
        int only = random.nextInt(keySize, record.size());
        IntStream.range(keySize, record.size())
            .filter(field -> kind == 1 || field == only)
            .forEach(field -> record.set(field, other.get(field)));
        insert(relation, List.of(Tuple.copyOf(record)), (Long) requireNonNull(record.get(0)));
      }
    }
  }

  List<String> problems() {
    return database.store().verify().problems();
  }
}
