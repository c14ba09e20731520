package dev.colonnade.ddl.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.grammar.ColonnadeParser;
import dev.colonnade.ddl.tree.Scope;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the grammar and the schema allow at the cursor, in a script that is being typed.
 *
 * @param start where the unfinished word starts; it ends at the cursor
 * @param words what that word could become, whatever its case
 * @param isPath whether it is the file of a COPY, which is for the caller to look for
 */
public record Completion(int start, List<String> words, boolean isPath) {
  /**
   * Returns the completion of the word that ends {@code cursor} chars into a script.
   *
   * @param copyOptions what may follow the WITH of a COPY
   */
  public static Completion at(String script, int cursor, Scope scope, List<String> copyOptions) {
    List<Lexeme> before = lastStatement(Lexeme.allIn(script.substring(0, cursor)));
    Lexeme last = Iterables.getLast(before, null);
    if (last != null && last.type() == ColonnadeParser.UNCLOSED_STRING) {
      return new Completion(last.start() + 1, List.of(), endsInPath(before));
    } else if (last != null
        && last.kind() == Lexeme.Kind.COMMENT
        && Lexeme.kindAt(script, cursor) == Lexeme.Kind.COMMENT) {
      return new Completion(cursor, List.of(), false);
    }
    int start = cursor;
    while (!before.isEmpty() && continuesWord(Iterables.getLast(before), start)) {
      start = Iterables.getLast(before).start();
      before = before.subList(0, before.size() - 1);
    }
    GrammarWalk walk = new GrammarWalk();
    for (Lexeme lexeme : before) {
      if (lexeme.kind() != Lexeme.Kind.COMMENT && !walk.advance(lexeme.type())) {
        return new Completion(start, List.of(), false);
      }
    }
    String typed = script.substring(start, cursor);
    String statement = script.substring(before.isEmpty() ? start : before.get(0).start());
    NameChoices names = new NameChoices(scope, statement, typed.contains("."), copyOptions);
    List<String> words =
        Stream.concat(
                walk.next().stream().filter(each -> Ascii.isUpperCase(each.charAt(0))),
                walk.rulesOfNextName().stream().flatMap(names::within))
            .filter(word -> word.regionMatches(true, 0, typed, 0, typed.length()))
            .distinct()
            .toList();
    return new Completion(start, words, false);
  }

  private static List<Lexeme> lastStatement(List<Lexeme> lexemes) {
    int start = lexemes.size();
    while (start > 0 && !lexemes.get(start - 1).endsStatement()) {
      start--;
    }
    return lexemes.subList(start, lexemes.size());
  }

  private static boolean continuesWord(Lexeme lexeme, int wordStart) {
    return lexeme.end() == wordStart && (lexeme.isWord() || lexeme.text().equals("."));
  }

  /** In no other statement does text follow FROM or TO. */
  private static boolean endsInPath(List<Lexeme> statement) {
    return statement.size() > 1
        && Set.of(ColonnadeParser.FROM, ColonnadeParser.TO)
            .contains(statement.get(statement.size() - 2).type());
  }
}
