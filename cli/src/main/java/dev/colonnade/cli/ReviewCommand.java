package dev.colonnade.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.colonnade.Store;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.engine.Engine;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.modeler.measure.Measurements;
import dev.colonnade.modeler.measure.TrialLoad;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.QualifiedName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that checks schema files, perhaps on real data. */
abstract class ReviewCommand extends Subcommand {
  private record Waiver(Finding.Code code, String family) {}

  @Spec @Nullable CommandSpec spec;

  @Mixin SchemaFiles schemaFiles = new SchemaFiles();

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Schema files in any dialect, or folders of migrations, which are merged.")
  List<String> files = List.of();

  @Option(
      names = "--data",
      paramLabel = "FAMILY=FILE",
      description = "Measure a family and its views on a file. May be repeated.")
  List<String> data = new ArrayList<>();

  @Option(names = "--db", paramLabel = STORE, description = "Measure on the records of a store.")
  @Nullable String location;

  @Option(names = "--all", description = "With --db, read every row of a cluster, not a sample.")
  boolean readsAll;

  @Option(
      names = "--allow",
      paramLabel = "CODE:FAMILY",
      description = "Waive one finding. May be repeated.")
  List<String> waivers = new ArrayList<>();

  final Review review(Console console) throws IOException {
    List<Waiver> allowed = waivers.stream().map(this::waiverOf).toList();
    List<List<String>> given =
        data.stream().map(each -> split(each, '=', "--data takes FAMILY=FILE")).toList();
    Model model = modelOf(schemaFiles.readForReview(files, console), console);
    Map<QualifiedName, Measurement> measured = new HashMap<>();
    if (location != null) {
      measured.putAll(measureStore(model, location, console));
    }
    measured.putAll(measureFiles(model, given));
    Review review = Review.of(model, measured);
    for (Waiver waiver : allowed) {
      Review fewer = review.allowing(waiver.code(), waiver.family());
      if (fewer.findings().equals(review.findings())
          && fewer.unjudged().equals(review.unjudged())) {
        console.status(
            "note: there is no " + waiver.code() + " on '" + waiver.family() + "' to allow");
      }
      review = fewer;
    }
    return review;
  }

  /** Returns what is to be reviewed of the files. */
  Model modelOf(Reading read, Console console) throws IOException {
    return Model.of(read);
  }

  private Map<QualifiedName, Measurement> measureStore(Model model, String address, Console console)
      throws IOException {
    Map<QualifiedName, Measurement> measured = new HashMap<>();
    try (Store store = Stores.openToRead(address, console)) {
      measured.putAll(
          readsAll ? Measurements.ofStore(model, store) : Measurements.ofSample(model, store));
    }
    if (measured.values().stream().anyMatch(Measurement::isSample)) {
      console.status(
          "note: measured on at most "
              + Wording.count(Engine.SAMPLED_ROWS, "row")
              + " of each table, so the largest may have been missed; --all reads every row");
    }
    if (measured.isEmpty()) {
      throw new InvalidInputException(
          "the store has none of these families", "check their names and keyspaces with DESCRIBE");
    }
    return measured;
  }

  /** Each of {@code given} is a family and its file. */
  private Map<QualifiedName, Measurement> measureFiles(Model model, List<List<String>> given) {
    Map<QualifiedName, Measurement> measured = new HashMap<>();
    Map<QualifiedName, Path> fed = new LinkedHashMap<>();
    for (List<String> pair : given) {
      QualifiedName family = model.schema().resolve(pair.get(0)).name();
      if (fed.put(family, Path.of(pair.get(1))) != null) {
        throw new ParameterException(
            requireNonNull(spec).commandLine(),
            "--data gives '" + family.name() + "' two files; join them into one");
      }
      measured.putAll(Measurements.ofFile(model, family, Path.of(pair.get(1))));
    }
    measured.putAll(TrialLoad.measure(model, fed));
    return measured;
  }

  private Waiver waiverOf(String text) {
    List<String> parts = split(text, ':', "--allow takes CODE:FAMILY");
    List<Finding.Code> codes = List.of(Finding.Code.values());
    return Finding.Code.named(parts.get(0))
        .map(code -> new Waiver(code, parts.get(1)))
        .orElseThrow(
            () ->
                new ParameterException(
                    requireNonNull(spec).commandLine(),
                    "no finding is named '"
                        + parts.get(0)
                        + "'; "
                        + Wording.suggest(parts.get(0), codes)));
  }

  private List<String> split(String text, char separator, String form) {
    List<String> parts = Splitter.on(separator).limit(2).splitToList(text);
    if (parts.size() < 2 || parts.contains("")) {
      throw new ParameterException(requireNonNull(spec).commandLine(), form);
    }
    return parts;
  }
}
