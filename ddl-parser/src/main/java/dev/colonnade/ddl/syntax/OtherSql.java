package dev.colonnade.ddl.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** Recognises SQL that our language lacks, by the words at which a statement stops making sense. */
final class OtherSql {
  /** How many words before the fault are looked at. */
  private static final int CONTEXT = 3;

  /**
   * A pattern of those words and the one at fault, in upper case, and what to write in their place.
   */
  private static final ImmutableMap<String, String> FORMS =
      ImmutableMap.<String, String>builder()
          .put(" ALTER TABLE", "write ALTER COLUMN FAMILY")
          .put(".* (ADD|DROP|RENAME) COLUMN .*", "leave out COLUMN")
          .put(
              ".* ALTER \\S+ (TYPE|SET|DROP)( .*)?",
              "declare the field as it is to be, as in ALTER price decimal NULL")
          .put(".* :", "write CAST(value AS type)")
          .put(
              ".* DISTINCT ON \\(",
              "select row_number() OVER (PARTITION BY … ORDER BY …) in a subquery, and keep the"
                  + " records where it is 1")
          .put(
              ".* (ALL \\(|(ANY|SOME) \\( SELECT)",
              "there is no ANY or ALL: = ANY is IN, != ALL is NOT IN, and EXISTS says the rest")
          .put(
              ".* \\( VALUES \\(",
              "write (SELECT 1, 'a' UNION ALL SELECT 2, 'b'), or for one field UNNEST([1, 2])")
          .put(".* OFFSET \\S+ LIMIT", "LIMIT comes before OFFSET")
          .put(
              ".* (SELECT TOP \\S+|FETCH( \\S+)?)",
              "end the SELECT with LIMIT n [WITH TIES] [OFFSET n]")
          .put(
              ".* WITH RECURSIVE \\S+",
              "WITH is not recursive here: read each level with a statement of its own")
          .put(".* NATURAL", "write JOIN … USING, with the fields that both have")
          .put(
              ".* LATERAL \\(",
              "there is no LATERAL: a subquery after SELECT, and UNNEST, can use the tables before"
                  + " them")
          .put(".* (OVER \\w+|WINDOW( \\S+)?)", "write the window out after each OVER")
          .buildOrThrow();

  private OtherSql() {}

  /**
   * Returns the advice for a statement whose fault is the token {@code at}, if it is one of these.
   */
  static Optional<String> helpAt(List<Token> tokens, int at) {
    String words =
        tokens.subList(Math.max(0, at - CONTEXT), at + 1).stream()
            .map(token -> " " + Ascii.toUpperCase(Wording.excerpt(token.getText())))
            .collect(joining());
    return FORMS.entrySet().stream()
        .filter(form -> words.matches(form.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
