package dev.colonnade.cql;

import dev.colonnade.cql.grammar.CassandraLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
import org.antlr.v4.runtime.Token;

/** The faults after which nothing more of a CQL or cassandra-cli script can be read. */
public final class LexicalFaults {
  static final String FILL_IN =
      "fill in the file's placeholders, with the tool that it was written for or with sed, and give"
          + " the result";

  private LexicalFaults() {}

  /**
   * Checks a token of {@link CassandraLexer}.
   *
   * @throws ScriptException if it is a quote or a comment that is never closed
   */
  public static void checkClosed(Token token, Source source) {
    int start = token.getStartIndex();
    switch (token.getType()) {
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
        FILL_IN);
  }
}
