package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.FileReplacement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.design.Designer;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.modeler.report.Report;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Draw a schema or a model, its bill, the sizes of its rows and what check finds, as one HTML"
          + " file.",
      "With --data or --db, the file shows some real records."
    },
    footer = {
      "",
      "Examples:",
      "  colonnade report schema.cql -o review.html",
      "  colonnade report school.ddl --data grades=grades.csv -o school.html"
    })
final class ReportCommand extends ReviewCommand {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE.html",
      description = "The file to write, or - for the standard output.")
  Path output = Path.of("-");

  @Option(
      names = "--watch",
      description = "Draw it again whenever one of the files is saved, until Ctrl-C.")
  boolean watches;

  @Override
  int run(Console console) throws IOException {
    if (!watches) {
      return draw(console);
    } else if (output.toString().equals("-") || files.contains("-")) {
      throw new InvalidInputException("--watch takes files, and no standard input or output");
    }
    // Editors replace files in many ways, and a look at their times sees them all.
    for (Map<Path, FileTime> drawn = null;
        !Thread.currentThread().isInterrupted();
        LockSupport.parkNanos(BETWEEN_LOOKS.toNanos())) {
      Map<Path, FileTime> now = timesOfInputs();
      if (!now.equals(drawn)) {
        drawn = now;
        try {
          draw(console);
        } catch (InvalidInputException e) {
          console.report(e);
        }
      }
    }
    return 0;
  }

  private Map<Path, FileTime> timesOfInputs() {
    Map<Path, FileTime> times = new HashMap<>();
    for (String input :
        Iterables.concat(
            files, Lists.transform(data, pair -> pair.substring(pair.indexOf('=') + 1)))) {
      try (Stream<Path> all =
          Files.find(
              Scripts.pathOf(input),
              Integer.MAX_VALUE,
              (file, attributes) ->
                  file.equals(Scripts.pathOf(input))
                      ? !attributes.isDirectory()
                      : file.toString().matches("(?is).*\\.(cql|ddl|java)"))) {
        for (Path file : all.toList()) {
          times.put(file, Files.getLastModifiedTime(file));
        }
      } catch (IOException | UncheckedIOException e) {
        // It is being saved; or it is missing, which drawing will report.
      }
    }
    return times;
  }

  @CanIgnoreReturnValue
  private int draw(Console console) throws IOException {
    Review review = review(console);
    if (output.toString().equals("-")) {
      console.out.write(Report.html(review));
      return 0;
    }
    try {
      refuseToReplaceInput();
      byte[] page = Report.html(review).getBytes(UTF_8);
      FileReplacement.write(
          output,
          out -> {
            out.write(page);
            return page.length;
          });
    } catch (IOException e) {
      throw new InvalidInputException("cannot write " + output + ": " + Wording.reason(e));
    }
    console.status(
        "wrote " + output + ", with " + Wording.count(review.findings().size(), "finding"));
    return 0;
  }

  /** A model with entities that have no families is shown as it would be designed. */
  @Override
  Model modelOf(Reading read, Console console) throws IOException {
    Model model = Model.of(read);
    if (model.bound().entities().stream()
        .allMatch(entity -> model.schema().find(entity.name()).isPresent())) {
      return model;
    }
    try {
      Source first = read.dialects().keySet().iterator().next();
      return Model.of(
          Reading.of(
              List.of(new Source(first.name(), Designer.design(model), first.directory())),
              Dialect.DDL));
    } catch (ScriptException e) {
      console.status(
          "note: the model is shown with no design; 'colonnade design' says why it has none");
      return model;
    }
  }

  private void refuseToReplaceInput() throws IOException {
    if (!Files.isRegularFile(output)) {
      return;
    }
    List<String> inputs = new ArrayList<>(files);
    data.forEach(pair -> inputs.add(pair.substring(pair.indexOf('=') + 1)));
    classpath.forEach(jars -> inputs.addAll(Splitter.on(File.pathSeparatorChar).splitToList(jars)));
    String help = "give -o another name, such as report.html";
    for (String input : inputs) {
      if (isSame(input, output)) {
        throw new InvalidInputException("-o " + output + " would replace the input " + input, help);
      }
    }
    if (location != null
        && !output.toString().endsWith(".html")
        && isSame(location, requireNonNull(output.toRealPath().getParent()))) {
      throw new InvalidInputException("-o " + output + " would replace a file of the store", help);
    }
  }

  private static boolean isSame(String input, Path path) throws IOException {
    // Not every input is a path: the standard input and a cluster are not.
    return new File(input).exists() && Files.isSameFile(Path.of(input), path);
  }
}
