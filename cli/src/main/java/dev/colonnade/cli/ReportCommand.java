package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
    FileWatch inputs =
        new FileWatch(
            Stream.concat(
                    files.stream(),
                    data.stream().map(pair -> pair.substring(pair.indexOf('=') + 1)))
                .map(Scripts::pathOf)
                .toList());
    while (inputs.awaitChange()) {
      try {
        draw(console);
      } catch (InvalidInputException e) {
        console.report(e);
      }
    }
    return 0;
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
