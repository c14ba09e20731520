package dev.colonnade.ddl.syntax;

import com.google.common.primitives.ImmutableIntArray;
import dev.colonnade.ddl.grammar.ColonnadeLexer;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement.ValueList;
import dev.colonnade.values.Name;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.antlr.v4.runtime.Token;

/**
 * The rows of a long INSERT, which are known to parse. Each but the last is kept as its place, and
 * is parsed whenever it is asked for. Immutable.
 */
final class LazyRows extends AbstractList<ValueList> implements RandomAccess {
  private final Source source;
  private final CodePoints text;
  private final ImmutableIntArray starts;
  private final ImmutableIntArray firstParameters;
  private final Map<Name, Integer> named;
  private final ValueList last;

  /**
   * {@code firstParameters} says how many parameters come before each row, and {@code named} has
   * all that have names.
   */
  LazyRows(
      Source source,
      CodePoints text,
      ImmutableIntArray starts,
      ImmutableIntArray firstParameters,
      Map<Name, Integer> named,
      ValueList last) {
    this.named = Map.copyOf(named);
    this.source = source;
    this.text = text;
    this.starts = starts.trimmed();
    this.firstParameters = firstParameters.trimmed();
    this.last = last;
  }

  @Override
  public ValueList get(int index) {
    if (index == starts.length()) {
      return last;
    }
    CodePoints input = new CodePoints(text);
    input.seek(starts.get(index));
    ColonnadeLexer lexer = new ScriptLexer(input);
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    do {
      Token token = lexer.nextToken();
      tokens.add(token);
      depth += ScriptLexer.nesting(token);
    } while (depth > 0);
    return new Terms(source, firstParameters.get(index), named)
        .row(StatementParser.parserOf(tokens).row());
  }

  @Override
  public int size() {
    return starts.length() + 1;
  }
}
