package dev.colonnade.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.text.CsvOutput;
import dev.colonnade.query.Result;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.OpenOrder;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;

/**
 * A test that is a text file. Each paragraph is statements and, after a line {@code ----}, what
 * they print: CSV, messages, or an error. A paragraph {@code @reopen}, {@code @compact} or
 * {@code @wait PT5S} acts on the store. One whose first line is {@code @embedded} or
 * {@code @shared} is only for such engines. Results that a cluster gives in token order may come in
 * any.
 */
record Script(String name, String text) {
  static final List<String> NAMES =
      List.of(
          "slices",
          "numbers",
          "timestamps",
          "expiry",
          "views",
          "computed",
          "derived",
          "unique",
          "ranks",
          "aggregates",
          "orders",
          "expressions",
          "functions",
          "times",
          "windows",
          "joins",
          "feeds",
          "subqueries",
          "updates",
          "conflicts",
          "blind",
          "buckets",
          "types",
          "collections",
          "schema",
          "alter",
          "writes");

  static Script named(String name) throws IOException {
    return new Script(
        name, Resources.toString(requireNonNull(Script.class.getResource(name + ".test")), UTF_8));
  }

  void runOn(Bench bench) throws IOException {
    String own = bench.isShared() ? "@shared\n" : "@embedded\n";
    String other = bench.isShared() ? "@embedded\n" : "@shared\n";
    for (String written : Splitter.on("\n\n").trimResults().omitEmptyStrings().split(text)) {
      String paragraph = written.startsWith(own) ? written.substring(own.length()) : written;
      List<String> parts = Splitter.on("\n----\n").limit(2).splitToList(paragraph);
      if (paragraph.equals("@reopen")) {
        bench.reopen();
      } else if (paragraph.equals("@compact")) {
        bench.store().compact();
      } else if (paragraph.startsWith("@wait ")) {
        bench.clock().advance(Duration.parse(paragraph.substring("@wait ".length())));
      } else if (!paragraph.startsWith(other)) {
        OpenOrder unordered = new OpenOrder();
        String output = outputOf(parts.get(0), bench, unordered);
        assertEquals(
            unordered.sorted(parts.size() > 1 ? parts.get(1) : ""),
            unordered.sorted(output),
            name + ".test:\n" + parts.get(0) + "\n");
      }
    }
    assertEquals(List.of(), bench.store().verify().problems());
  }

  /** Leaves out of a plan what only a cluster has. */
  private static String asOnDisk(String plan) {
    return plan.replaceAll("  cost: .*\n", "").replace("in token order", "in key order");
  }

  private static int linesIn(StringWriter out) {
    return (int) out.toString().lines().filter(line -> !line.isEmpty()).count();
  }

  /** Adds to {@code unordered} the lines whose order is open. */
  private String outputOf(String statements, Bench bench, OpenOrder unordered) throws IOException {
    Session session = bench.session();
    StringWriter out = new StringWriter();
    try {
      for (Statement statement : Ddl.parse(Source.of(name, statements))) {
        Result result = session.execute(statement, List.of());
        if (result instanceof Rows rows) {
          CsvOutput csv = new CsvOutput(rows.headings(), out);
          int first = linesIn(out);
          rows.toList().forEach(row -> csv.write(row.toList()));
          if (bench.isShared() && OpenOrder.isThatOf(statement, session)) {
            unordered.add(first, linesIn(out));
          }
        } else if (result instanceof Result.Text lines) {
          out.write(asOnDisk(lines.text()));
        } else if (result instanceof Result.Done done && done.isNews()) {
          out.write(done.message() + "\n");
        }
      }
    } catch (InvalidInputException e) {
      out.write(
          "error: "
              + e.problem()
              + (e.help() != null && e.help().contains("\n") ? "\n" + e.help() : ""));
    }
    return out.toString().replace("\n\n", "\n").strip();
  }
}
