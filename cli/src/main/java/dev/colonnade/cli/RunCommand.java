package dev.colonnade.cli;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    description = {
      "Run scripts and statements, in the order given.",
      "Nothing runs unless all of it parses; the first error stops the rest."
    },
    footer = {
      "",
      "Examples:",
      "  colonnade run --db school.db school.ddl",
      "  colonnade run --db school.db --format csv -e 'SELECT * FROM grades LIMIT 10'"
    })
final class RunCommand extends ScriptCommand {
  /** A script: the text itself, or the name of its file. */
  record Input(boolean isText, String value) {}

  @Spec @Nullable CommandSpec spec;

  private final List<Input> inputs = new ArrayList<>();

  // These two declare the arguments; InOrder collects them.
  @Option(
      names = "-e",
      paramLabel = "TEXT",
      parameterConsumer = InOrder.class,
      description = "Statements to run.")
  List<String> texts = List.of();

  @Parameters(
      paramLabel = "FILE",
      parameterConsumer = InOrder.class,
      description = "A script, or - for the standard input.")
  List<String> files = List.of();

  /** Keeps files and texts in one list, because their order matters. */
  static final class InOrder implements IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's interface takes a Stack.
    public void consumeParameters(Stack<String> args, ArgSpec arg, CommandSpec command) {
      if (args.isEmpty()) {
        throw new MissingParameterException(
            command.commandLine(), arg, "-e needs the text of a statement");
      }
      ((RunCommand) command.userObject()).inputs.add(new Input(arg.isOption(), args.pop()));
    }
  }

  @Override
  int run(Console console) throws IOException {
    if (inputs.isEmpty()) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(), "give a FILE, -, or -e TEXT");
    }
    List<Source> sources = new ArrayList<>();
    List<String> waiting = new ArrayList<>();
    for (Input input : inputs) {
      if (input.isText()) {
        sources.addAll(SchemaFiles.sourcesOf(waiting, console));
        sources.add(Source.of(Scripts.TEXT, input.value()));
        waiting.clear();
      } else {
        waiting.add(checkIsFile(input.value()));
      }
    }
    sources.addAll(SchemaFiles.sourcesOf(waiting, console));
    runAll(schemaFiles.parse(sources, console), console);
    return 0;
  }

  private static String checkIsFile(String file) {
    if (file.contains(" ") && !new File(file).exists()) {
      throw new InvalidInputException(
          "cannot read " + Wording.excerpt(file) + ": no such file or directory",
          "to run a statement, put -e before it");
    }
    return file;
  }
}
