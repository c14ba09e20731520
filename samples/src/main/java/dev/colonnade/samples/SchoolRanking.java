package dev.colonnade.samples;

import dev.colonnade.Batch;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Page;
import dev.colonnade.Ranked;
import dev.colonnade.Row;
import dev.colonnade.RowKey;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Prepared;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.values.Tuple;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * The school sample from Java. Run it from the root of the repository, with a directory for its
 * store.
 */
public final class SchoolRanking {
  record Grade(String student, BigDecimal grade) {}

  private SchoolRanking() {}

  /** Keeps its store in the directory that is named. */
  public static void main(String[] args) {
    run(Path.of(args[0]), Path.of("samples/school/schema.ddl"), System.out);
  }

  static void run(Path directory, Path schemaFile, PrintStream out) {
    try (Store store = Store.open(directory, Ddl.read(schemaFile))) {
      Row biology = store.family("grades").row("Biologie", 2010);
      biology.put(ColumnKey.of("Marie"), Tuple.of(20));
      biology.put(new Grade("Zoé", new BigDecimal("15.5")));

      Batch batch = store.batch();
      batch.on(biology).put(ColumnKey.of("Émile"), Tuple.of(15.5));
      batch.on(biology).put(ColumnKey.of("Yann"), Tuple.of(9));
      batch.commit();

      Row ranking = store.family("ranking").row("Biologie", 2010);
      for (Ranked place : ranking.top(2)) {
        out.println(place.rank() + ". " + place.column().as(Grade.class));
      }

      biology.update(ColumnKey.of("Yann"), value -> value.with("grade", 12));
      Page<Grade> page = ranking.read(Slice.atLeast(10)).as(Grade.class).page(3);
      String token = page.nextToken().orElseThrow();
      page = ranking.read(Slice.atLeast(10)).as(Grade.class).page(3, token);
      out.println("second page: " + page.items());

      NavigableMap<RowKey, NavigableMap<ColumnKey, Column>> map = store.family("grades").asMap();
      out.println("by name: " + map.firstEntry().getValue().keySet());

      store.transaction(
          tx -> {
            Row best = tx.family("ranking").row("Biologie", 2010);
            String student = best.first(1).get(0).as(Grade.class).student();
            tx.on(biology).update(ColumnKey.of(student), value -> value.with("remark", "first"));
          });

      Session session = Session.on(store);
      for (Tuple best : session.query("EXECUTE top_five (?, ?)", "Biologie", 2010).toList()) {
        out.println(best.getString("student") + " has " + best.getDecimal("grade"));
      }

      Prepared friends =
          session.prepare(
              """
              SELECT student, grade FROM grades
              WHERE subject = :subject AND year = 2010 AND student IN :names ORDER BY grade DESC
              """);
      Rows theirs = friends.query(Map.of("subject", "Biologie", "names", List.of("Yann", "Zoé")));
      out.println("friends: " + theirs.as(Grade.class).toList());
    }
  }
}
