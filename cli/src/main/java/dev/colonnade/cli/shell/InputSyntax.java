package dev.colonnade.cli.shell;

import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Completion;
import dev.colonnade.ddl.syntax.Lexeme;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.formats.Copier;
import dev.colonnade.internal.text.Wording;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells the editor when an input is whole, and what the word at the cursor could become. */
final class InputSyntax implements Parser, Completer {
  private final Supplier<Scope> scope;
  private final Map<String, List<String>> commands;

  InputSyntax(Supplier<Scope> scope, Map<String, List<String>> commands) {
    this.scope = scope;
    this.commands = commands;
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && !Entry.allIn(line).stream().allMatch(Entry::isFinished)) {
      throw new EOFError(-1, -1, "the statement has no ';' yet");
    }
    return new WordAtCursor(
        line,
        context == ParseContext.COMPLETE ? completionAt(line, cursor).start() : cursor,
        cursor);
  }

  /** A backslash is plain text in the language. */
  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    Completion completion = completionAt(line.line(), line.cursor());
    boolean quoted = line.line().startsWith("'", completion.start() - 1);
    (completion.isPath() ? paths(line.word(), quoted) : completion.words().stream())
        .filter(word -> word.equals(Wording.visible(word)))
        .forEach(word -> candidates.add(candidate(word, completion.isPath())));
  }

  /** Returns whether the cursor is in quoted text in which there is nothing to complete. */
  boolean isInText(String input, int cursor) {
    return Lexeme.kindAt(input, cursor) == Lexeme.Kind.TEXT
        && !completionAt(input, cursor).isPath();
  }

  private static Candidate candidate(String word, boolean isPath) {
    String shown = isPath ? word.substring(word.lastIndexOf('/', word.length() - 2) + 1) : word;
    // Only keywords and commands, since a comma or a semicolon may well follow a name.
    boolean takesSpace = !isPath && word.matches("[A-Z]+|\\.[a-z]+");
    return new Candidate(word, shown, null, null, null, null, takesSpace);
  }

  private Completion completionAt(String input, int cursor) {
    if (!input.startsWith(".") || input.lastIndexOf('\n', cursor - 1) >= 0) {
      return Completion.at(input, cursor, scope.get(), Copier.OPTIONS);
    }
    int space = input.substring(0, cursor).indexOf(' ');
    List<String> words =
        space < 0
            ? List.copyOf(commands.keySet())
            : commands.getOrDefault(input.substring(0, space), List.of());
    String typed = input.substring(space + 1, cursor);
    return new Completion(
        space + 1,
        words.stream().filter(word -> word.startsWith(typed)).toList(),
        words.contains(LineEditor.FILE));
  }

  private static Stream<String> paths(String typed, boolean quoted) {
    String directory = typed.substring(0, typed.lastIndexOf('/') + 1);
    String start = typed.substring(directory.length());
    File[] files = new File(directory.isEmpty() ? "." : Source.expandHome(directory)).listFiles();
    return Stream.ofNullable(files)
        .flatMap(Stream::of)
        .filter(file -> file.getName().startsWith(start) && !(start.isEmpty() && file.isHidden()))
        .map(
            file ->
                directory
                    + (quoted ? file.getName().replace("'", "''") : file.getName())
                    + (file.isDirectory() ? "/" : quoted ? "'" : ""));
  }

  /** The one word that completion replaces. Candidates come quoted as they must be. */
  private record WordAtCursor(String line, int start, int cursor) implements CompletingParsedLine {
    @Override
    public String word() {
      return line.substring(start, cursor);
    }

    @Override
    public List<String> words() {
      return List.of(word());
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public int wordCursor() {
      return cursor - start;
    }

    @Override
    public int rawWordCursor() {
      return wordCursor();
    }

    @Override
    public int rawWordLength() {
      return wordCursor();
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }
  }
}
