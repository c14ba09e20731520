package dev.colonnade.cql;

import dev.colonnade.cql.grammar.CassandraLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
import org.antlr.v4.runtime.Token;

/** The faults after which nothing more of a CQL or cassandra-cli script can be read. */
public final class LexicalFaults {
  private LexicalFaults() {}

  /**
   * Checks a token of {@link CassandraLexer}.
   *
   * @throws ScriptException if it is a placeholder, or a quote or comment that is never closed
   */
  public static void check(Token token, Source source) {
    int start = token.getStartIndex();
    switch (token.getType()) {
      case CassandraLexer.PLACEHOLDER ->
          throw template(new Place(source, start, token.getStopIndex() + 1), token.getText());
      case CassandraLexer.UNCLOSED_STRING ->
          throw unclosed(source, start, "text", token.getText().startsWith("$") ? "$$" : "'");
      case CassandraLexer.UNCLOSED_NAME -> throw unclosed(source, start, "name", "\"");
      case CassandraLexer.UNCLOSED_COMMENT -> throw unclosed(source, start, "comment", "*/");
      default -> {}
    }
  }

  private static ScriptException unclosed(Source source, int start, String noun, String closer) {
    return new Place(source, start, start + 1)
        .error("this " + noun + " is never closed", "end it with " + closer);
  }

  /** Returns the error of a file that still has a placeholder. */
  public static ScriptException template(Place place, String placeholder) {
    return place.error(
        "this file is a template: '" + Wording.excerpt(placeholder) + "' is a placeholder",
        "fill in its placeholders, with the tool that it was written for or with sed, and give the"
            + " result");
  }
}
