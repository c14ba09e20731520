package dev.colonnade.benchmarks.tpch;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Result;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Colonnade, which takes each query as it is written, and ALLOW FILTERING after it. */
final class ColonnadeDatabase implements Database {
  private static final Schema SCHEMA =
      Ddl.schema(
          Stream.of(Relation.values()).map(ColonnadeDatabase::createFamily).collect(joining()));

  private final Store store;
  private final Session session;

  private ColonnadeDatabase(Store store) {
    this.store = store;
    this.session = Session.on(store).allowingFiles();
  }

  static ColonnadeDatabase inMemory() {
    return new ColonnadeDatabase(Store.inMemory(SCHEMA));
  }

  static ColonnadeDatabase onDisk(Path directory) {
    return new ColonnadeDatabase(Store.open(directory, SCHEMA));
  }

  /** The first field of the primary key is the KEY, and any second the COLUMN. */
  private static String createFamily(Relation relation) {
    List<String> key = relation.key();
    return "CREATE COLUMN FAMILY %s (KEY (%s), %s VALUE (%s));"
        .formatted(
            relation,
            relation.declare(key.subList(0, 1)),
            key.size() == 1 ? "" : "COLUMN (" + relation.declare(key.subList(1, 2)) + "),",
            relation.declare(
                relation.fields().stream().filter(field -> !key.contains(field)).toList()));
  }

  @Override
  public void load(Path files) {
    for (Relation relation : Relation.values()) {
      session.execute(
          "COPY %s (%s) FROM '%s' WITH header = false"
              .formatted(
                  relation,
                  String.join(", ", relation.fields()),
                  relation.fileIn(files).toString().replace("'", "''")));
    }
  }

  @Override
  public Answer answer(Query query) {
    return run(
        query,
        select ->
            new Answer(
                session.query(select).toList().stream()
                    .map(result -> List.copyOf(Lists.transform(result.toList(), String::valueOf)))
                    .toList()));
  }

  Store store() {
    return store;
  }

  Session session() {
    return session;
  }

  String explain(Query query) {
    return run(query, select -> ((Result.Text) session.execute("EXPLAIN " + select)).text());
  }

  private <T> T run(Query query, Function<String, T> ask) {
    List<String> statements = query.statements();
    statements.subList(0, statements.size() - 1).forEach(session::execute);
    try {
      return ask.apply(Iterables.getLast(statements) + " ALLOW FILTERING");
    } finally {
      query.view().ifPresent(view -> session.execute("DROP VIEW " + view));
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
