package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.colonnade.cli.shell.LineEditor;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the shell does besides statements. */
enum DotCommand {
  FAMILIES("list the column families, views and queries"),
  SCHEMA("print the schema, or one part of it"),
  FORMAT(
      "show or set how results are printed",
      Stream.of(OutputFormat.values()).map(OutputFormat::toString).toArray(String[]::new)),
  TIMER("show or set whether statements are timed", "on", "off"),
  PAGER("show or set whether long results wait for a key", "on", "off"),
  READ("run a script", LineEditor.FILE),
  HELP("show this"),
  QUIT("leave; so do .exit and Ctrl-D");

  /** What SQLite and DuckDB call some of them. */
  private static final ImmutableMap<String, DotCommand> ALIASES =
      ImmutableMap.of(".exit", QUIT, ".tables", FAMILIES, ".mode", FORMAT);

  private static final String KEYS =
      """

      A statement ends with ';', and may take several lines.
      Tab completes. Up and Ctrl-R search the history. Ctrl-C cancels a statement or a line.
      """;

  private final String purpose;
  private final ImmutableList<String> arguments;

  DotCommand(String purpose, String... arguments) {
    this.purpose = purpose;
    this.arguments = ImmutableList.copyOf(arguments);
  }

  /**
   * Returns the command that is written so, dot included.
   *
   * @throws InvalidInputException if there is none, or it does not take this argument
   */
  static DotCommand of(String written, String argument) {
    DotCommand command =
        Stream.of(values())
            .filter(
                each ->
                    each.toString().equalsIgnoreCase(written)
                        || each == ALIASES.get(Ascii.toLowerCase(written)))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "no command is named '" + Wording.excerpt(written) + "'",
                        Wording.suggest(written, List.of(values()))));
    if (command == READ && argument.isEmpty()) {
      throw new InvalidInputException(command + " needs a file", "the form is: " + command.form());
    } else if (command != READ
        && command != SCHEMA
        && !argument.isEmpty()
        && !command.arguments.contains(Ascii.toLowerCase(argument))) {
      throw new InvalidInputException(
          command + " does not take '" + Wording.excerpt(argument) + "'",
          "the form is: " + command.form());
    }
    return command;
  }

  /** Returns each command as it is written, with the arguments that it takes. */
  static Map<String, List<String>> completions() {
    return Stream.of(values())
        .collect(ImmutableMap.toImmutableMap(DotCommand::toString, each -> each.arguments));
  }

  static String help() {
    return Stream.of(values())
        .map(each -> Strings.padEnd(each.form(), 30, ' ') + each.purpose + "\n")
        .collect(joining("", "", KEYS));
  }

  private String form() {
    return (this + " " + String.join("|", arguments)).strip();
  }

  @Override
  public String toString() {
    return "." + Ascii.toLowerCase(name());
  }
}
