package dev.colonnade.cql;

import com.google.common.base.CharMatcher;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import java.util.regex.Pattern;

/**
 * Follows the comments with which migration tools part a file into what a migration does and what
 * undoes it.
 */
final class MigrationSections {
  /** The words of sql-migrate, goose and dbmate, which no prose begins with. */
  private static final String TOOL = "(?i)--\\s*(\\+migrate\\s+|\\+goose\\s+|migrate:)";

  private static final Pattern UP = Pattern.compile(TOOL + "up\\b.*");
  private static final Pattern DOWN = Pattern.compile(TOOL + "down\\b.*|--\\s*//\\s*@UNDO\\s*");
  private static final Pattern STATEMENT_END = Pattern.compile(TOOL + "StatementEnd\\s*");

  private static final Pattern PLAIN_UP = Pattern.compile("(?i)--\\s*up:?\\s*");
  private static final Pattern PLAIN_DOWN = Pattern.compile("(?i)--\\s*down:?\\s*");

  /** Pillar's words may have text after them, so only its header tells them from prose. */
  private boolean isPillar;

  private boolean hasUp;
  private boolean undoes;

  /** Returns whether what follows the comments so far only undoes the migration. */
  boolean undoes() {
    return undoes;
  }

  /**
   * Takes a comment that begins its line, and returns whether it ends the statement before it.
   *
   * @throws ScriptException if it cannot be told whether the comment begins a section
   */
  boolean read(String written, Place place, boolean isBetweenStatements) {
    String comment = CharMatcher.whitespace().collapseFrom(written, ' ');
    isPillar |= comment.startsWith("-- authoredAt:");
    boolean isPlainDown = isBetweenStatements && PLAIN_DOWN.matcher(comment).matches();
    if (UP.matcher(comment).matches()
        || (isPillar && comment.startsWith("-- up:"))
        || (isBetweenStatements && PLAIN_UP.matcher(comment).matches())) {
      hasUp = true;
      undoes = false;
    } else if (DOWN.matcher(comment).matches()
        || (hasUp && (isPlainDown || comment.startsWith("-- down:")))) {
      undoes = true;
    } else if (isPlainDown && !undoes) {
      throw place.error(
          "this may begin a section that undoes the migration, but no '-- up:' comes before it",
          "put '-- up:' above the first statement; or, if what follows is to be run, reword this"
              + " comment");
    } else {
      return (isPillar && comment.startsWith("-- stage:"))
          || STATEMENT_END.matcher(comment).matches();
    }
    return true;
  }
}
