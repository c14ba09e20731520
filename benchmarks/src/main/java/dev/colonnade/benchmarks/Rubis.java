package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Store;
import dev.colonnade.modeler.design.Designer;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.query.Prepared;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.testkit.internal.ModelWorkload;
import dev.colonnade.values.Name;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The bidding mix of the RUBiS sample, on one thread. Each store gets the same records, and the
 * same calls in the same order.
 */
final class Rubis {
  private static final int CALLS = 300_000;

  /** These come first, and are not timed. */
  private static final int WARM_UP = 150_000;

  private static final String INDEXES =
      "item (category_id, closes); item (seller_id, closes); bid (item_id, amount); bid (bidder_id,"
          + " item_id); purchase (buyer_id, bought_at); comment (subject_id)";

  /** What SQL needs after the name of a table, for the queries that read other entities. */
  private static final Map<String, String> JOINS =
      Map.of(
          "in_region", "JOIN user seller ON seller.user_id = seller_id",
          "history", "JOIN user bidder ON bidder.user_id = bidder_id",
          "author_of", "JOIN user author ON author.user_id = author_id",
          "my_purchases", "JOIN item USING (item_id)",
          "my_bids", "JOIN item USING (item_id)");

  /**
   * What a store took.
   *
   * @param seconds for one call
   * @param bytes on disk, after the load
   * @param results how many all its queries gave
   */
  record Run(double seconds, long bytes, long results) {}

  private record Call(String name, List<Object> arguments) {}

  /** Makes a call, and returns how many results it has. */
  private interface Caller {
    int make(Call call) throws SQLException;
  }

  private final String model = Files.readString(Path.of("samples/rubis/model.ddl"));
  private final ModelWorkload calls = new ModelWorkload(model, 1);
  private final List<Call> sequence = new ArrayList<>();

  Rubis() throws IOException {
    List<String> urn =
        calls.rates().entrySet().stream()
            .flatMap(
                each -> Collections.nCopies(each.getValue().intValue(), each.getKey()).stream())
            .toList();
    new SplittableRandom(1)
        .ints(CALLS, 0, urn.size())
        .mapToObj(urn::get)
        .forEach(name -> sequence.add(new Call(name, List.of(calls.argumentsFor(name)))));
  }

  Run onDesign() throws IOException, SQLException {
    return onColonnade(Designer.design(Model.parse(model)));
  }

  Run onCopies() throws IOException, SQLException {
    return onColonnade(
        Files.readString(Path.of("benchmarks/rubis-copies.ddl"))
            + model
                .lines()
                .filter(line -> line.matches(".* AS (INSERT|UPDATE) .*"))
                .collect(joining("\n")));
  }

  private Run onColonnade(String schema) throws IOException, SQLException {
    try (Store store =
        ColonnadeSubject.open(
            Data.fresh("rubis"), schema, /* durable= */ false, /* cached= */ true)) {
      Session session = Session.on(store);
      new ModelWorkload(model, 1).load(session);
      store.compact();
      Map<String, Prepared> prepared =
          Maps.toMap(calls.rates().keySet(), name -> session.prepare(calls.callOf(name)));
      return time(
          store.stats().stream().mapToLong(table -> table.size().sstableBytes()).sum(),
          call -> {
            int results = 0;
            if (requireNonNull(prepared.get(call.name())).execute(call.arguments().toArray())
                instanceof Rows rows) {
              for (; rows.hasNext(); results++) {
                var unused = rows.next().toList();
              }
            }
            return results;
          });
    }
  }

  Run onSqlite() throws IOException, SQLException {
    Path directory = Data.fresh("rubis");
    try (Connection connection = SqliteSubject.connect(directory, /* durable= */ false)) {
      load(connection);
      Map<String, PreparedStatement> prepared = new HashMap<>();
      for (MatchResult query :
          Pattern.compile("CREATE QUERY (\\w+) AS([^;]*)").matcher(model).results().toList()) {
        prepared.put(
            query.group(1),
            connection.prepareStatement(
                query
                    .group(2)
                    .replaceFirst("FROM \\w+", "$0 " + JOINS.getOrDefault(query.group(1), ""))));
      }
      return time(
          Files.size(directory.resolve("data.sqlite")),
          call -> run(requireNonNull(prepared.get(call.name())), call.arguments()));
    }
  }

  private void load(Connection connection) throws SQLException {
    ModelWorkload records = new ModelWorkload(model, 1);
    try (Statement setup = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (FamilySchema entity : records.entities()) {
        List<Name> fields = entity.fieldNames();
        setup.execute(
            "CREATE TABLE %s (%s INTEGER PRIMARY KEY, %s)"
                .formatted(
                    entity.name().name(),
                    fields.get(0),
                    Joiner.on(", ").join(fields.subList(1, fields.size())))
                .replaceAll("_id\\b(?! )", "_id INTEGER"));
        try (PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO %s VALUES (?%s)"
                    .formatted(entity.name().name(), ", ?".repeat(fields.size() - 1)))) {
          for (List<Object> record : records.recordsOf(entity)) {
            run(insert, record);
          }
        }
      }
      int number = 0;
      for (String index : Splitter.on("; ").split(INDEXES)) {
        setup.execute("CREATE INDEX i" + number++ + " ON " + index);
      }
      connection.setAutoCommit(true);
      setup.execute("ANALYZE");
      setup.execute("PRAGMA wal_checkpoint(TRUNCATE)");
    }
  }

  @CanIgnoreReturnValue
  private static int run(PreparedStatement statement, List<Object> arguments) throws SQLException {
    for (int i = 0; i < arguments.size(); i++) {
      statement.setObject(
          i + 1, arguments.get(i) instanceof Instant time ? time.toEpochMilli() : arguments.get(i));
    }
    int results = 0;
    if (statement.execute()) {
      try (ResultSet rows = statement.getResultSet()) {
        int width = rows.getMetaData().getColumnCount();
        for (; rows.next(); results++) {
          for (int i = 1; i <= width; i++) {
            rows.getObject(i);
          }
        }
      }
    }
    return results;
  }

  private Run time(long bytes, Caller caller) throws SQLException {
    long results = 0;
    long start = 0;
    for (int i = 0; i < CALLS; i++) {
      start = i == WARM_UP ? System.nanoTime() : start;
      results += caller.make(sequence.get(i));
    }
    return new Run((System.nanoTime() - start) / 1e9 / (CALLS - WARM_UP), bytes, results);
  }
}
