package dev.colonnade.cli.shell;

import com.google.common.base.Splitter;
import dev.colonnade.ddl.syntax.Lexeme;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Something that was entered at the prompt: a command on a line of its own, or statements.
 *
 * @param text a command starts with its dot
 */
public record Entry(boolean isCommand, String text) {
  /** A newcomer tries these before knowing about the dot. */
  private static final Pattern BARE_COMMAND =
      Pattern.compile("(help|quit|exit);?", Pattern.CASE_INSENSITIVE);

  /** Splits what was typed or pasted. A line inside a statement is never a command. */
  static List<Entry> allIn(String input) {
    List<Entry> entries = new ArrayList<>();
    StringBuilder statements = new StringBuilder();
    for (String line : Splitter.on('\n').split(input)) {
      Matcher bare = BARE_COMMAND.matcher(line.strip());
      String command = bare.matches() ? "." + bare.group(1) : line.strip();
      if (command.startsWith(".") && Lexeme.isFinished(statements.toString())) {
        entries.add(new Entry(false, statements.toString()));
        entries.add(new Entry(true, command));
        statements.setLength(0);
      } else {
        statements.append(line).append('\n');
      }
    }
    entries.add(new Entry(false, statements.toString()));
    return entries.stream().filter(entry -> !entry.text.isBlank()).toList();
  }

  boolean isFinished() {
    return isCommand || Lexeme.isFinished(text);
  }
}
