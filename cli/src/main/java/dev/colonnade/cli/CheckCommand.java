package dev.colonnade.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.json.Json;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Find CQL that Cassandra refuses, keys that lose records, queries that nothing serves, and"
          + " rows that grow too large.",
      "Exits with 1 if there is an error."
    },
    footer = {
      "",
      "Examples:",
      "  colonnade check migrations queries.cql --strict",
      "  colonnade check school.ddl --data grades=grades.csv",
      "  colonnade check shop.ddl --costs"
    })
final class CheckCommand extends ReviewCommand {
  enum Format {
    TEXT,
    JSON,
    SARIF;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json or sarif.")
  Format format = Format.TEXT;

  @Option(
      names = "--strict",
      description = "Exit with 1 on a warning too, or on a statement that is not judged.")
  boolean strict;

  @Option(
      names = "--costs",
      description = "Print what each statement costs on a cluster, and the whole workload.")
  boolean costs;

  @Override
  int run(Console console) throws IOException {
    Review review = review(console);
    if (format == Format.TEXT) {
      printText(review, console);
    } else {
      console.out.write(
          Json.toText(
                  format == Format.JSON ? jsonOf(review) : Sarif.of(review), /* tagged= */ false)
              + "\n");
    }
    return Stream.concat(review.findings().stream(), review.unjudged().stream())
            .anyMatch(finding -> strict || finding.isError())
        ? Main.FAULT
        : 0;
  }

  private void printText(Review review, Console console) throws IOException {
    Writer out = console.out;
    for (Finding finding : Iterables.concat(review.findings(), review.unjudged())) {
      out.write(finding.describeIn(review.model()) + "\n\n");
    }
    boolean measured =
        review.analysis().subjects().stream().anyMatch(subject -> subject.measured() != null);
    List<String> headings = new ArrayList<>(List.of("family", "cells a row", "bytes a row"));
    headings.addAll(
        measured ? List.of("rows", "median records", "99th percentile", "largest") : List.of());
    List<List<@Nullable Object>> sizes = new ArrayList<>();
    for (Subject subject : review.analysis().subjects()) {
      if (subject.measured() != null
          || (subject.cellsPerRow().isPresent() && !subject.layout().columnName().isEmpty())) {
        sizes.add(new ArrayList<>(sizeOf(subject, review).values()).subList(0, headings.size()));
      }
    }
    if (!sizes.isEmpty()) {
      OutputFormat.TABLE.print(headings, sizes.iterator(), console);
    }
    if (costs) {
      new BillPrinter(review.analysis().bill(), name -> nameOf(name, review)).print(console);
    }
    if (!review.unsized().isEmpty()) {
      out.write(
          "not judged for size, with no EXPECT or data to go by: "
              + Wording.visible(
                  Wording.list(
                      Lists.transform(
                          review.unsized(), each -> nameOf(requireNonNull(each.family()), review))))
              + "\n");
    }
    int statements = review.analysis().model().parsed().cql().verdicts().size();
    long errors = review.findings().stream().filter(Finding::isError).count();
    out.write(
        "checked "
            + Wording.count(
                review.analysis().subjects().size(), "family or view", "families and views")
            + (statements == 0 ? "" : " and " + Wording.count(statements, "statement") + " of CQL")
            + ": "
            + Wording.count(errors, "error")
            + ", "
            + Wording.count(review.findings().size() - errors, "warning")
            + (review.unjudged().isEmpty()
                ? ""
                : ", " + Wording.count(review.unjudged().size(), "statement") + " not judged")
            + "\n");
  }

  private Map<String, Object> jsonOf(Review review) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("findings", Lists.transform(review.findings(), each -> jsonOf(each, review)));
    json.put(
        "not_judged",
        Stream.concat(review.unjudged().stream(), review.unsized().stream())
            .map(each -> jsonOf(each, review))
            .toList());
    json.put(
        "families",
        Lists.transform(review.analysis().subjects(), subject -> sizeOf(subject, review)));
    if (costs) {
      json.putAll(new BillPrinter(review.analysis().bill(), name -> nameOf(name, review)).toJson());
    }
    return json;
  }

  private static Map<String, @Nullable Object> jsonOf(Finding finding, Review review) {
    Place place = finding.placeIn(review.model()).orElse(null);
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("code", finding.code().toString());
    json.put("severity", finding.severity());
    json.put("family", finding.family() == null ? null : nameOf(finding.family(), review));
    json.put("message", finding.message());
    json.put("help", finding.advice().help());
    json.put("fix", finding.fix());
    json.put("file", place == null ? null : place.source().name());
    json.put("line", place == null ? null : (long) place.line());
    json.put("column", place == null ? null : (long) place.column());
    return json;
  }

  private static Map<String, @Nullable Object> sizeOf(Subject subject, Review review) {
    Measurement measured = subject.measured();
    Map<String, @Nullable Object> size = new LinkedHashMap<>();
    size.put("name", nameOf(subject.name(), review));
    size.put(
        "cells_per_row",
        subject.cellsPerRow().isPresent() ? subject.cellsPerRow().getAsLong() : null);
    size.put(
        "bytes_per_row",
        subject.bytesPerRow().isPresent() ? subject.bytesPerRow().getAsLong() : null);
    size.put("rows", measured == null ? null : measured.rows());
    size.put("median_records", measured == null ? null : measured.recordsPerRowAt(0.5));
    size.put("p99_records", measured == null ? null : measured.recordsPerRowAt(0.99));
    size.put("largest_records", measured == null ? null : measured.recordsPerRowAt(1));
    return size;
  }

  /** A name has its keyspace only where it needs it. */
  private static String nameOf(QualifiedName name, Review review) {
    Schema schema = review.model().schema();
    long holders =
        schema.keyspaces().stream()
            .filter(keyspace -> schema.find(new QualifiedName(keyspace, name.name())).isPresent())
            .count();
    return (holders > 1 ? name : name.name()).toString();
  }
}
