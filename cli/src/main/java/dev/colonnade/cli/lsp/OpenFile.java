package dev.colonnade.cli.lsp;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.colonnade.cql.CqlChecker;
import dev.colonnade.cql.migration.MigrationFiles;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Lexeme;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.model.Model;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.jspecify.annotations.Nullable;

/**
 * One state of a file in the editor, reviewed. A statement that stops the review is marked and
 * blanked out, so that the others are still judged. Immutable.
 */
final class OpenFile {
  /**
   * How often statements are blanked out. Each round takes all that one stage of the review finds.
   */
  private static final int MOST_ROUNDS = 4;

  private static final Pattern DECLARES =
      Pattern.compile("(?im)^\\h*create\\s+(table|column\\s*family|entity)\\b");

  /** A word, and then a line that begins a statement, which is where a missing end is noticed. */
  private static final Pattern NEXT_STATEMENT =
      Pattern.compile(
          "(?i)(?<!\\S)(?!(?:as|union|all|except|intersect|explain)\\s)(\\S*[^\\s(])\\s*\\n"
              + "(?:create|select|insert|update|delete|expect|execute|alter|drop|copy)\\s+");

  private static final Pattern MEANT = Pattern.compile("did you mean '(\\w+)'\\?");
  private static final Pattern TABLE = Pattern.compile("(?im)^create\\s+(table|column family)\\b");

  private record Marked(Diagnostic diagnostic, Optional<CodeAction> fix) {}

  final Path path;

  /** With {@code \n} for each end of a line, as every script has. */
  final String text;

  final Dialect dialect;

  /** Null if nothing could be reviewed. */
  final @Nullable Review review;

  private final String uri;
  private final int[] lineStarts;
  private final Supplier<List<Lexeme>> lexemes;
  private final List<Marked> marks = new ArrayList<>();

  /** {@code unsaved} has the texts of the other files that are open. */
  OpenFile(String uri, String typed, Map<Path, String> unsaved) {
    this.uri = uri;
    this.path =
        uri.startsWith("file:")
            ? Path.of(URI.create(uri))
            : Path.of(uri.replaceAll("[^\\w.]", "_"));
    this.text = typed.replace("\r\n", "\n").replace('\r', '\n').replace('\uFEFF', ' ');
    this.dialect = Dialect.ofFile(path.toString());
    this.lineStarts =
        IntStream.rangeClosed(0, text.length())
            .filter(i -> i == 0 || text.charAt(i - 1) == '\n')
            .toArray();
    this.lexemes = Suppliers.memoize(() -> Lexeme.allIn(text));
    this.review = reviewAfter(sourcesBefore(unsaved));
    if (review != null) {
      for (Finding finding : Iterables.concat(review.findings(), review.unjudged())) {
        finding
            .placeIn(review.model())
            .filter(this::isHere)
            .ifPresent(place -> mark(finding, place));
      }
    }
  }

  /**
   * A migration rests on the earlier ones in its folder, and a file that declares no table on all
   * that do.
   */
  private List<Source> sourcesBefore(Map<Path, String> unsaved) {
    boolean isMigration = String.valueOf(path.getFileName()).matches("[Vv]?\\d.*");
    if (path.getParent() == null || (!isMigration && DECLARES.matcher(text).find())) {
      return List.of();
    }
    try {
      return MigrationFiles.expand(List.of(path.getParent())).stream()
          .takeWhile(file -> !isMigration || !file.equals(path))
          .filter(file -> !file.equals(path))
          .map(
              file ->
                  unsaved.containsKey(file)
                      ? Source.of(file.toString(), unsaved.get(file))
                      : Source.read(file))
          .filter(
              source ->
                  Dialect.ofFile(source.name()) == Dialect.CQL
                      ? !CqlChecker.isWorkload(source)
                      : DECLARES.matcher(source.text()).find() && !isUndesigned(source))
          .toList();
    } catch (InvalidInputException e) {
      return List.of();
    }
  }

  /** A model stands beside its design, which repeats it. */
  private static boolean isUndesigned(Source source) {
    return !TABLE.matcher(source.text()).find();
  }

  private @Nullable Review reviewAfter(List<Source> others) {
    int[] rest = text.codePoints().toArray();
    List<Source> before = new ArrayList<>(others);
    for (int round = 0; round < MOST_ROUNDS; round++) {
      try {
        List<Source> sources =
            Stream.concat(
                    before.stream(),
                    Stream.of(Source.of(path.toString(), new String(rest, 0, rest.length))))
                .toList();
        return Review.of(
            Model.of(Reading.forReview(sources, source -> Dialect.ofFile(source.name()))));
      } catch (ScriptException e) {
        for (var fault : e.diagnostics()) {
          if (isHere(fault.place())) {
            blankOut(markAndFindStatement(fault, rest), rest);
          } else {
            before.remove(fault.place().source());
          }
        }
      }
    }
    return null;
  }

  /** Returns the span of the statement that is to blame. */
  private int[] markAndFindStatement(dev.colonnade.ddl.source.Diagnostic fault, int[] rest) {
    int offset = offsetOf(fault.place().start());
    int[] span = statementAt(offset);
    Matcher next = NEXT_STATEMENT.matcher(text).region(Math.min(span[0], offset), span[1]);
    while (next.find() && next.end(1) <= offset) {
      if (offset <= next.end() && isUnfinished(span, rest)) {
        Range lastWord = new Range(positionOf(next.start(1)), positionOf(next.end(1)));
        mark(
            lastWord,
            DiagnosticSeverity.Error,
            null,
            "this statement is not finished",
            "complete it, and end it with ;",
            Optional.empty());
        return new int[] {span[0], next.end(1)};
      }
    }
    mark(
        rangeOf(fault.place()),
        DiagnosticSeverity.Error,
        null,
        fault.problem(),
        Strings.nullToEmpty(fault.help()),
        Optional.empty());
    return span;
  }

  /** A statement that parses may well have a line that begins like another. */
  private boolean isUnfinished(int[] span, int[] rest) {
    if (dialect != Dialect.DDL || rest[text.codePointCount(0, span[0])] == ' ') {
      return false;
    }
    try {
      return Ddl.parse(Source.of("statement", text.substring(span[0], span[1]))).isEmpty();
    } catch (ScriptException e) {
      return true;
    }
  }

  /** It keeps the place of everything else. */
  private void blankOut(int[] span, int[] codePoints) {
    for (int i = text.codePointCount(0, span[0]), end = text.codePointCount(0, span[1]);
        i < end;
        i++) {
      codePoints[i] = codePoints[i] == '\n' ? '\n' : ' ';
    }
  }

  /** Returns the start and the end of the statement around an offset, with its semicolon. */
  int[] statementAt(int offset) {
    int start = -1;
    for (Lexeme each : lexemes.get()) {
      start = start < 0 && each.kind() != Lexeme.Kind.COMMENT ? each.start() : start;
      if (each.text().equals(";")) {
        if (each.end() > offset) {
          return new int[] {start, each.end()};
        }
        start = -1;
      }
    }
    return new int[] {start < 0 ? offset : start, text.length()};
  }

  boolean isHere(Place place) {
    return place.source().name().equals(path.toString());
  }

  private void mark(Finding finding, Place place) {
    DiagnosticSeverity severity =
        finding.isError()
            ? DiagnosticSeverity.Error
            : finding.code() == Finding.Code.NOT_JUDGED
                ? DiagnosticSeverity.Hint
                : DiagnosticSeverity.Warning;
    mark(
        rangeOf(place),
        severity,
        finding.code().toString(),
        finding.message(),
        finding.advice().help(),
        editFor(finding, place));
  }

  /** A corrected statement replaces the one at fault, and a view or an index comes before it. */
  private Optional<CodeAction> editFor(Finding finding, Place place) {
    int[] span = statementAt(offsetOf(place.start()));
    String fix = finding.fix().strip();
    String statement = text.substring(span[0], span[1]);
    boolean isTable = TABLE.matcher(statement).lookingAt();
    if (fix.lines().allMatch(line -> line.startsWith("--"))) {
      return Optional.empty();
    }
    boolean replaces =
        finding.code() == Finding.Code.INVALID_CQL || (isTable && TABLE.matcher(fix).find());
    return Optional.of(
        replaces
            ? action(
                "Replace the statement with its fix",
                new TextEdit(
                    new Range(positionOf(span[0]), positionOf(span[1])),
                    fix + (fix.endsWith(";") ? "" : "\n")))
            : action(
                "Add what serves it",
                new TextEdit(new Range(positionOf(span[0]), positionOf(span[0])), fix + "\n")));
  }

  private CodeAction action(String title, TextEdit edit) {
    CodeAction action = new CodeAction(title);
    action.setKind(CodeActionKind.QuickFix);
    action.setEdit(new WorkspaceEdit(Map.of(uri, List.of(edit))));
    return action;
  }

  private void mark(
      Range range,
      DiagnosticSeverity severity,
      @Nullable String code,
      String message,
      String help,
      Optional<CodeAction> fix) {
    Matcher meant = MEANT.matcher(help);
    boolean isWord =
        text.substring(offsetOf(range.getStart()), offsetOf(range.getEnd())).matches("\\w+");
    marks.add(
        new Marked(
            new Diagnostic(
                range,
                help.isEmpty() ? message : message + "\nhelp: " + help,
                severity,
                "colonnade",
                code),
            meant.matches() && isWord
                ? Optional.of(
                    action("Change to " + meant.group(1), new TextEdit(range, meant.group(1))))
                : fix));
  }

  List<Diagnostic> diagnostics() {
    return marks.stream().map(Marked::diagnostic).toList();
  }

  /** Returns the fixes of what is marked on some lines. */
  Stream<CodeAction> fixesIn(Range lines) {
    return marks.stream()
        .filter(
            each ->
                each.diagnostic.getRange().getStart().getLine() <= lines.getEnd().getLine()
                    && each.diagnostic.getRange().getEnd().getLine() >= lines.getStart().getLine())
        .flatMap(each -> each.fix.stream());
  }

  /** A place counts code points, and an editor counts chars. */
  int offsetOf(int codePoints) {
    return text.offsetByCodePoints(0, codePoints);
  }

  int offsetOf(Position position) {
    return position.getLine() >= lineStarts.length
        ? text.length()
        : Math.min(text.length(), lineStarts[position.getLine()] + position.getCharacter());
  }

  Position positionOf(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    int line = found >= 0 ? found : -found - 2;
    return new Position(line, offset - lineStarts[line]);
  }

  private Range rangeOf(Place place) {
    return new Range(positionOf(offsetOf(place.start())), positionOf(offsetOf(place.end())));
  }
}
