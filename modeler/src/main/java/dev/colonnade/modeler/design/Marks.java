package dev.colonnade.modeler.design;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The comments by which a design knows its own work, and takes it out again.
 *
 * <p>A family or view that it adds follows a note, which starts with {@code -- Designed:}. A query
 * that it rewrites follows its original, and a checksum of the new text; if that does not fit, the
 * user has edited the query, which is then the original.
 */
final class Marks {
  private static final String NOTE = "-- Designed: ";
  private static final String MORE = "--   ";
  private static final int WIDTH = 100;

  /** All the comment lines from a mark to the statement. */
  private static final Pattern BLOCK =
      Pattern.compile("(?m)^-- Designed(:| from \\().*\\R([ \\t]*--.*\\R)*+[ \\t]*\\z");

  private static final Pattern ORIGIN =
      Pattern.compile("(?m)^-- Designed from \\((\\w+)\\): (.*(\\R" + MORE + ".*)*+)");
  private static final Pattern END = Pattern.compile("\\A\\s*;([ \\t]*\\R){0,2}");

  /** Stands for a line that is taken out, so that errors have the lines of the user's file. */
  private static final String FILLER = "-- \uE000\n";

  private Marks() {}

  /** Returns a note as lines of comment. */
  static String note(String text) {
    StringBuilder lines = new StringBuilder();
    String line = NOTE.strip();
    for (String word : Splitter.on(' ').split(Wording.visible(text))) {
      if (line.length() + 1 + word.length() > WIDTH) {
        lines.append(line).append('\n');
        line = "--";
      }
      line += " " + word;
    }
    return lines + line + "\n";
  }

  /** Returns the lines that keep what a statement was. */
  static String origin(String original, String rewritten) {
    return "-- Designed from ("
        + checksumOf(rewritten)
        + "): "
        + original.replaceAll("\\R", "$0" + MORE)
        + "\n";
  }

  private static String checksumOf(String statement) {
    return Hashing.crc32c()
        .hashString(CharMatcher.whitespace().collapseFrom(statement, ' '), UTF_8)
        .toString()
        .substring(0, 6);
  }

  /**
   * Returns the files as they were before they were designed, with what the user has changed since.
   */
  static Reading undo(Reading parsed) {
    if (parsed.dialects().keySet().stream()
        .noneMatch(source -> source.text().contains("-- Designed"))) {
      return parsed;
    }
    Reading restored =
        edited(
            parsed, (statement, marks) -> isAdded(statement) ? null : originalOf(statement, marks));
    Map<Name, Statement> added = new HashMap<>();
    edited(
        restored,
        (statement, marks) -> {
          added.put(nameOf(statement).orElseThrow(), statement);
          return null;
        });
    Map<Place, String> unfolded = new HashMap<>();
    restored
        .statements()
        .forEach(
            each -> Unfolding.of(each, added).ifPresent(text -> unfolded.put(each.place(), text)));
    Reading own = unfolded.isEmpty() ? restored : SourceEditor.withReplaced(restored, unfolded);
    Set<Name> needed = neededBy(own.statements(), added);
    return edited(
        own, (statement, marks) -> needed.contains(nameOf(statement).orElseThrow()) ? null : "");
  }

  /** Returns a design of what {@link #undo} gave, as it is to be printed. */
  static String withoutFiller(String text) {
    return text.replace(FILLER, "").stripTrailing() + "\n";
  }

  private static boolean isAdded(Statement statement) {
    return nameOf(statement).isPresent();
  }

  private static Optional<Name> nameOf(Statement statement) {
    Reference name =
        statement instanceof SchemaStatement.CreateFamily family
            ? family.name()
            : statement instanceof SchemaStatement.CreateView view
                ? view.name()
                : statement instanceof SchemaStatement.CreateComputedView view ? view.name() : null;
    return Optional.ofNullable(name).map(Reference::name);
  }

  private static String originalOf(Statement statement, String marks) {
    String text = statement.place().text();
    Matcher origin = ORIGIN.matcher(marks);
    return origin.find() && checksumOf(text).equals(origin.group(1))
        ? origin.group(2).replaceAll("(\\R)" + MORE, "$1")
        : text;
  }

  /**
   * Returns what the user's own statements rest on. One that reads or writes a family can name its
   * entity instead.
   */
  private static Set<Name> neededBy(List<Statement> statements, Map<Name, Statement> added) {
    Set<Name> needed = new HashSet<>();
    for (Statement each : Lists.reverse(statements)) {
      Optional<Name> own = nameOf(each);
      if (own.filter(added::containsKey).isEmpty() || needed.contains(own.get())) {
        boolean takesEntity = own.isEmpty() && !(each instanceof SchemaStatement.AlterFamily);
        namedBy(each)
            .map(Reference::name)
            .filter(
                name -> !takesEntity || !(added.get(name) instanceof SchemaStatement.CreateFamily))
            .forEach(needed::add);
      }
    }
    return needed;
  }

  private static Stream<Reference> namedBy(Statement statement) {
    if (statement instanceof SchemaStatement.CreateView view) {
      return Stream.of(view.family());
    } else if (statement instanceof SchemaStatement.AlterFamily alter) {
      return Stream.of(alter.name());
    } else if (statement instanceof SchemaStatement.Expect expect) {
      return Stream.of(expect.subject());
    }
    Select select =
        statement instanceof SchemaStatement.CreateComputedView view
            ? view.select()
            : statement instanceof SchemaStatement.CreateWrite create
                ? create.write().select()
                : Unfolding.selectOf(statement);
    return select == null ? Stream.of() : select.tables().stream();
  }

  /**
   * Reads the files again with other text in place of marked statements and their marks.
   *
   * @param change gives that text from a statement and its marks: null to leave both, and an empty
   *     string to take them out
   */
  private static Reading edited(
      Reading parsed, BiFunction<Statement, String, @Nullable String> change) {
    Map<Source, Dialect> sources = new LinkedHashMap<>();
    parsed
        .dialects()
        .forEach(
            (source, dialect) -> {
              String text =
                  dialect == Dialect.DDL
                      ? edited(source, parsed.statements(), change)
                      : source.text();
              sources.put(
                  text.equals(source.text())
                      ? source
                      : new Source(source.name(), text, source.directory()),
                  dialect);
            });
    return sources.keySet().equals(parsed.dialects().keySet())
        ? parsed
        : Reading.inDialects(
            List.copyOf(sources.keySet()), source -> requireNonNull(sources.get(source)));
  }

  private static String edited(
      Source source,
      List<Statement> statements,
      BiFunction<Statement, String, @Nullable String> change) {
    String text = source.text();
    StringBuilder out = new StringBuilder();
    int copied = 0;
    for (Statement statement : statements) {
      if (statement.place().source().equals(source)) {
        int start = text.offsetByCodePoints(0, statement.place().start());
        int end = start + statement.place().text().length();
        Matcher marks = BLOCK.matcher(text).region(copied, start);
        String other = marks.find() ? change.apply(statement, marks.group()) : null;
        if (other == null) {
          out.append(text, copied, end);
        } else {
          Matcher after = END.matcher(text).region(end, text.length());
          end = other.isEmpty() && after.find() ? after.end() : end;
          CharMatcher newline = CharMatcher.is('\n');
          int lost = newline.countIn(text.substring(marks.start(), end)) - newline.countIn(other);
          out.append(text, copied, marks.start())
              .append(FILLER.repeat(Math.max(0, lost)))
              .append(other);
        }
        copied = end;
      }
    }
    return out + text.substring(copied);
  }
}
