package dev.colonnade.ddl.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.colonnade.ddl.grammar.ColonnadeLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Explains text that does not parse, in a user's words. */
final class SyntaxErrors {
  private static final Map<String, String> FORMS =
      ImmutableMap.<String, String>builder()
          .put("CREATE KEYSPACE", "CREATE KEYSPACE name")
          .put(
              "CREATE VIEW",
              "CREATE VIEW name FROM family (KEY (field, …), COLUMN (field [DESC], …))")
          .put(
              "CREATE ENTITY",
              "CREATE ENTITY name (KEY (field type, …), VALUE (field type, …)) [REFERENCES entity,"
                  + " …]")
          .put(
              "EXPECT",
              "EXPECT name (RECORDS n [PER DAY], field DISTINCT n, field BYTES n) [UNIQUE (field,"
                  + " …)] [FOR n DAYS]")
          .put("CREATE QUERY", "CREATE QUERY name AS SELECT …")
          .put(
              "CREATE",
              "CREATE COLUMN FAMILY name (KEY (field type, …), COLUMN (field type [DESC], …), VALUE"
                  + " (field type [NULL], …))")
          .put("DROP", "DROP COLUMN FAMILY | VIEW | QUERY | KEYSPACE name")
          .put("USE", "USE keyspace")
          .put(
              "INSERT",
              "INSERT INTO family [(field, …)] VALUES (value, …), … [ON CONFLICT DO UPDATE SET"
                  + " field = value, …]")
          .put("UPDATE", "UPDATE family SET field = value, … WHERE field = value AND … [IF …]")
          .put("DELETE", "DELETE FROM family WHERE field = value AND … [IF …]")
          .put("BEGIN", "BEGIN; statement; …; COMMIT")
          .put("COMMIT", "COMMIT")
          .put("ROLLBACK", "ROLLBACK")
          .put(
              "SELECT",
              "SELECT expression, … FROM family [JOIN …] [WHERE …] [GROUP BY …] [HAVING …] [ORDER"
                  + " BY …] [PER ROW LIMIT n] [LIMIT n] [OFFSET n] [ALLOW FILTERING]")
          .put("WITH", "WITH name AS (SELECT …), … SELECT …")
          .put("COPY", "COPY family FROM | TO 'file' [WITH option = value AND …]")
          .put("EXECUTE", "EXECUTE query (value, …)")
          .put("EXPLAIN", "EXPLAIN SELECT …")
          .put("DESCRIBE", "DESCRIBE [name]")
          .buildOrThrow();

  /** Words from SQL and CQL that users will try. */
  private static final Map<String, String> OTHER_LANGUAGES =
      Map.of(
          "TABLE",
          "a table is a column family here: " + FORMS.get("CREATE"),
          "PRIMARY",
          "the partition key is KEY (…) here, and the clustering columns are COLUMN (…)",
          "BATCH",
          "statements between BEGIN; and COMMIT; take effect together",
          "PARTITION",
          "a partition is a row here: PER ROW LIMIT",
          "MATERIALIZED",
          "every view is materialized: write CREATE VIEW",
          "ALTER",
          "change the schema file, and run 'colonnade apply'",
          "INDEX",
          "a view serves another order: " + FORMS.get("CREATE VIEW"));

  /** Statements of those languages, by their first words. */
  private static final Map<String, String> OTHER_STATEMENTS =
      Map.of(
          "DESC",
          "write it out: DESCRIBE [name]",
          "SHOW",
          "DESCRIBE prints the schema, and SELECT * FROM system.families lists it",
          "TRUNCATE",
          "DROP the family and CREATE it again",
          "START",
          "a transaction starts with BEGIN");

  /** What can follow any operand, and is named as one thing. */
  private static final ImmutableSet<String> OPERATORS =
      ImmutableSet.of(
          "'+'",
          "'-'",
          "'*'",
          "'/'",
          "'%'",
          "'['",
          "ILIKE",
          "CONTAINS",
          "'||'",
          "'='",
          "'!='",
          "'<>'",
          "'<'",
          "'<='",
          "'>'",
          "'>='",
          "IS",
          "NOT",
          "BETWEEN",
          "LIKE",
          "IN",
          "AND",
          "OR",
          "'.'",
          "'('");

  private SyntaxErrors() {}

  /** Returns the error of a token that is wrong wherever it stands, or null. */
  static @Nullable ScriptException ofToken(Source source, Token token) {
    Place first = new Place(source, token.getStartIndex(), token.getStartIndex() + 1);
    return switch (token.getType()) {
      case ColonnadeLexer.UNCLOSED_STRING ->
          first.error(
              "this text has no closing quote",
              "end it with '; a quote inside text is written twice: 'it''s'");
      case ColonnadeLexer.UNCLOSED_IDENTIFIER ->
          first.error("this name has no closing quote", "end it with \"");
      case ColonnadeLexer.UNCLOSED_COMMENT ->
          first.error("this comment is never closed", "end it with */");
      case ColonnadeLexer.STRAY ->
          first.error(
              "unexpected character '" + Wording.visible(token.getText()) + "'",
              helpForStray(token.getText()));
      default -> null;
    };
  }

  private static String helpForStray(String character) {
    return switch (character) {
      case "‘", "’", "“", "”", "`", "«", "»" ->
          "text goes in straight single quotes, and a name in straight double quotes";
      case "#" -> "a comment starts with --";
      case "\0" -> "save the file as UTF-8";
      default -> "remove it, or put it in quotes";
    };
  }

  /** Returns the error of a statement that does not parse. Its last token is the end. */
  static ScriptException ofStatement(Source source, List<Token> tokens) {
    GrammarWalk walk = new GrammarWalk();
    Map<Integer, Set<String>> beforeAlias = new HashMap<>();
    int at = 0;
    while (at < tokens.size() - 1
        && !(isName(tokens.get(at)) && isUnquotedText(tokens, at, walk.next()))
        && advance(walk, tokens, at, beforeAlias)) {
      at++;
    }
    Set<String> expected = walk.next();
    // A keyword that is misspelt or of another language passes for an alias, and the fault shows
    // only after it.
    Set<String> instead = beforeAlias.get(at - 1);
    if (instead != null && isMeantAsKeyword(word(tokens, at - 1), instead)) {
      expected = instead;
      at--;
    }
    Token found = tokens.get(at);
    if (found.getType() == Token.EOF) {
      int end = tokens.get(at - 1).getStopIndex() + 1;
      return new Place(source, end, end)
          .error(
              "the statement ends too soon"
                  + (isShort(expected) ? ": expected " + choice(expected) : ""),
              formOf(tokens));
    }
    String text = Wording.excerpt(found.getText());
    String quoted = text.startsWith("'") ? text : "'" + text + "'";
    String problem =
        at == 0
            ? "expected a statement, but found " + quoted
            : isShort(expected)
                ? "expected " + choice(expected) + ", but found " + quoted
                : quoted + " cannot come here";
    return new Place(source, found.getStartIndex(), found.getStopIndex() + 1)
        .error(problem, helpFor(tokens, at, expected));
  }

  private static boolean advance(
      GrammarWalk walk, List<Token> tokens, int at, Map<Integer, Set<String>> beforeAlias) {
    if (isName(tokens.get(at)) && walk.next().contains("an alias")) {
      beforeAlias.put(at, walk.next());
    }
    return walk.advance(tokens.get(at).getType());
  }

  private static boolean isMeantAsKeyword(String word, Set<String> expected) {
    return OTHER_LANGUAGES.containsKey(word)
        || (word.length() > 2 && Wording.closest(word, expected).isPresent());
  }

  private static String helpFor(List<Token> tokens, int at, Set<String> expected) {
    Token found = tokens.get(at);
    String word = Ascii.toUpperCase(found.getText());
    List<String> keywords =
        expected.stream().filter(each -> Ascii.isUpperCase(each.charAt(0))).toList();
    Optional<String> near =
        found.getType() == ColonnadeLexer.IDENTIFIER
            ? Wording.closest(word, keywords)
            : Optional.empty();
    Optional<String> lacking =
        tokens.stream().anyMatch(each -> each.getType() == ColonnadeLexer.SELECT)
            ? OtherSql.helpAt(tokens, at)
            : Optional.empty();
    if (lacking.isPresent()) {
      return lacking.get();
    } else if (OTHER_LANGUAGES.containsKey(word)) {
      return OTHER_LANGUAGES.get(word);
    } else if (at == 0 && OTHER_STATEMENTS.containsKey(word)) {
      return OTHER_STATEMENTS.get(word);
    } else if (word.equals("(")
        && word(tokens, 0).equals("CREATE")
        && tokens.get(at + 1).getType() == ColonnadeLexer.NUMBER) {
      return "a type has no length or precision: write it without the numbers";
    } else if (near.isPresent()) {
      return "did you mean " + near.get() + "?";
    } else if (at == 0) {
      return "a statement starts with " + choice(keywords);
    } else if (expected.contains(GrammarWalk.END) && FORMS.containsKey(word)) {
      return "end the statement before it with ';'";
    } else if ((expected.contains("a name") || expected.contains(GrammarWalk.EXPRESSION))
        && Printer.isReserved(word)) {
      return "a name is missing here; to use " + word + " as a name, put it in double quotes";
    } else if (isName(found)
        && (expected.contains("quoted text") || expected.contains("a value"))) {
      return "text goes in single quotes";
    }
    return formOf(tokens);
  }

  private static boolean isName(Token token) {
    return token.getType() == ColonnadeLexer.IDENTIFIER
        || token.getType() == ColonnadeLexer.QUOTED_IDENTIFIER;
  }

  /** A name can start a value, as in now(); but with no parenthesis after it, it is the fault. */
  private static boolean isUnquotedText(List<Token> tokens, int at, Set<String> expected) {
    return expected.contains("a value")
        && !expected.contains("a name")
        && !tokens.get(at + 1).getText().equals("(");
  }

  private static String formOf(List<Token> tokens) {
    String form = FORMS.get(word(tokens, 0) + " " + word(tokens, 1));
    return "the form is: "
        + (form != null ? form : FORMS.getOrDefault(word(tokens, 0), FORMS.get("SELECT")));
  }

  private static String word(List<Token> tokens, int index) {
    return Ascii.toUpperCase(tokens.get(index).getText());
  }

  /** A longer list says less than the help does. */
  private static boolean isShort(Collection<String> options) {
    return named(options).size() <= 10;
  }

  private static List<String> named(Collection<String> options) {
    return options.stream()
        .map(each -> options.contains("'||'") && OPERATORS.contains(each) ? "an operator" : each)
        .filter(each -> !(each.equals("a name") && options.contains(GrammarWalk.EXPRESSION)))
        .distinct()
        .toList();
  }

  private static String choice(Collection<String> options) {
    List<String> all = named(options);
    int last = all.size() - 1;
    return last == 0 ? all.get(0) : Wording.list(all.subList(0, last)) + " or " + all.get(last);
  }
}
