package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of some files, comments and all, with statements added and replaced. */
final class SourceEditor {
  private static final Pattern COMMENT = Pattern.compile("(?s)(--|//)[^\n]*|/\\*.*?\\*/");
  private static final Pattern OWN_COMMENT =
      Pattern.compile("(?m)(^[ \\t]*(--|//).*\\R)*+[ \\t]*\\z");

  private final Reading parsed;
  private final Map<Place, String> insertions = new HashMap<>();
  private final Map<Place, String> replacements = new HashMap<>();

  SourceEditor(Reading parsed) {
    this.parsed = parsed;
  }

  /** Puts paragraphs before a statement, and before the comment that goes with it. */
  void insertBefore(Statement statement, String paragraphs) {
    insertions.merge(statement.place(), paragraphs, String::concat);
  }

  /**
   * Puts a {@code note} before a statement, unless that is empty, and a {@code rewritten} one in
   * its place.
   */
  void mark(Statement statement, String note, @Nullable String rewritten) {
    String original = statement.place().text();
    String marks =
        (note.isEmpty() ? "" : Marks.note(note))
            + (rewritten == null ? "" : Marks.origin(original, rewritten));
    replacements.put(statement.place(), marks + requireNonNullElse(rewritten, original));
  }

  /**
   * Returns the files with these statements replaced, each in its own dialect and under its own
   * name.
   */
  static Reading withReplaced(Reading parsed, Map<Place, String> statements) {
    SourceEditor text = new SourceEditor(parsed);
    text.replacements.putAll(statements);
    Map<Source, Dialect> sources = new LinkedHashMap<>();
    parsed
        .dialects()
        .forEach(
            (source, dialect) ->
                sources.put(
                    dialect == Dialect.DDL
                        ? new Source(source.name(), text.rewrite(source, false), source.directory())
                        : source,
                    dialect));
    return Reading.inDialects(
        List.copyOf(sources.keySet()), source -> requireNonNull(sources.get(source)));
  }

  /** Returns all the files as one text, which ends in these paragraphs. */
  String endingIn(String paragraphs) {
    List<Source> sources = List.copyOf(parsed.dialects().keySet());
    String text =
        sources.stream()
            .map(
                source ->
                    rewrite(
                        source,
                        !paragraphs.isEmpty() || !source.equals(Iterables.getLast(sources))))
            .collect(joining("\n"));
    return (text + "\n" + paragraphs).stripTrailing() + "\n";
  }

  private String rewrite(Source source, boolean isFollowed) {
    int[] text = source.text().codePoints().toArray();
    StringBuilder out = new StringBuilder();
    int copied = 0;
    for (Statement statement : parsed.statements()) {
      Place place = statement.place();
      if (place.source().equals(source)) {
        out.append(
            withInsertion(
                new String(text, copied, place.start() - copied),
                insertions.getOrDefault(place, "")));
        String own =
            replacements.getOrDefault(
                place, new String(text, place.start(), place.end() - place.start()));
        if (own.startsWith("--")) {
          // A mark begins a line.
          out.setLength(CharMatcher.noneOf(" \t").lastIndexIn(out) + 1);
          out.append(out.isEmpty() || out.charAt(out.length() - 1) == '\n' ? "" : "\n");
        }
        out.append(own);
        copied = place.end();
      }
    }
    String tail = new String(text, copied, text.length - copied);
    boolean lacksEnd =
        isFollowed && copied > 0 && !COMMENT.matcher(tail).replaceAll("").contains(";");
    return (out + (lacksEnd ? ";" : "") + tail).stripTrailing() + "\n";
  }

  /** {@code gap} is the text since the last statement. */
  private static String withInsertion(String gap, String paragraphs) {
    int split = OWN_COMMENT.matcher(gap).results().findFirst().orElseThrow().start();
    String before = gap.substring(0, split);
    boolean isApart = paragraphs.isEmpty() || before.isBlank() || before.endsWith("\n\n");
    return before
        + (isApart ? "" : before.endsWith("\n") ? "\n" : "\n\n")
        + paragraphs
        + gap.substring(split);
  }
}
