package dev.colonnade.internal.operator;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts left rows together with their matches, in the order of the left rows. How the matches are
 * found is up to the caller: by a lookup, a slice or a hash table.
 *
 * @param bound the positions of a left row that the right side reads, as {@link Expr.Outer}s
 * @param added the positions that the right side gives
 */
public record Joining(JoinKind kind, BitSet bound, BitSet added, @Nullable Mark mark) {
  /**
   * Where a row has the value of an EXISTS or an IN.
   *
   * @param test null for EXISTS. The value is true if this holds of a match, or else null if it is
   *     null of one.
   */
  public record Mark(int position, @Nullable Expr test) {
    /** Returns it with its test changed. */
    public Mark map(UnaryOperator<Expr> change) {
      return new Mark(position, test == null ? null : change.apply(test));
    }
  }

  /** {@code matches} reads the right side for the left row that its workspace has. */
  public Iterator<Fields> over(
      Iterator<Fields> left, Function<Workspace, Iterator<Fields>> matches, Workspace workspace) {
    if (kind.isOneToOne()) {
      return Iterators.transform(left, row -> new Deferred(row, matches, workspace));
    } else if (kind == JoinKind.SEMI || kind == JoinKind.ANTI) {
      return Iterators.filter(
          left,
          row -> {
            try (Workspace scope = workspace.within(row, bound)) {
              return matches.apply(scope).hasNext() == (kind == JoinKind.SEMI);
            }
          });
    }
    return new AbstractIterator<>() {
      private Fields row = Fields.NONE;
      private Iterator<Fields> found = Collections.emptyIterator();
      private @Nullable Workspace scope;

      @Override
      protected @Nullable Fields computeNext() {
        while (!found.hasNext()) {
          if (scope != null) {
            scope.close();
          }
          if (!left.hasNext()) {
            return endOfData();
          }
          row = left.next();
          scope = workspace.within(row, bound);
          found = matches.apply(scope);
          if (kind != JoinKind.INNER && !found.hasNext()) {
            return beside(row, Fields.NONE);
          }
        }
        return beside(row, found.next());
      }
    };
  }

  /** Returns the row that has the values of both. */
  public Fields beside(Fields left, Fields right) {
    return position -> (added.get(position) ? right : left).get(position);
  }

  /**
   * A left row whose subquery is run when its value is first asked for. So it costs nothing for a
   * row that is skipped, and fails in no branch of a CASE that is not taken.
   */
  private final class Deferred implements Fields {
    private final Fields left;
    private final Function<Workspace, Iterator<Fields>> matches;
    private final Workspace workspace;
    private boolean isKnown;
    private @Nullable Object value;

    Deferred(Fields left, Function<Workspace, Iterator<Fields>> matches, Workspace workspace) {
      this.left = left;
      this.matches = matches;
      this.workspace = workspace;
    }

    /** The right side gives one value. */
    @Override
    public @Nullable Object get(int position) {
      if (!added.get(position)) {
        return left.get(position);
      } else if (!isKnown) {
        try (Workspace scope = workspace.within(left, bound)) {
          Iterator<Fields> found = matches.apply(scope);
          value = mark == null ? only(found, position) : markOf(found, mark.test(), scope);
        }
        isKnown = true;
      }
      return value;
    }
  }

  private static @Nullable Object only(Iterator<Fields> found, int position) {
    Object value = found.hasNext() ? found.next().get(position) : null;
    if (found.hasNext()) {
      throw severalResults();
    }
    return value;
  }

  /** Returns the failure of a {@link JoinKind#SINGLE} join that has a second match. */
  public static InvalidInputException severalResults() {
    return new InvalidInputException(
        "a subquery that stands for a value has several results",
        "use IN, an aggregate such as max(…), or ORDER BY and LIMIT 1");
  }

  private static @Nullable Boolean markOf(
      Iterator<Fields> found, @Nullable Expr test, Context context) {
    if (test == null) {
      return found.hasNext();
    }
    Boolean mark = false;
    while (found.hasNext()) {
      Object holds = test.evaluate(found.next(), context);
      if (Boolean.TRUE.equals(holds)) {
        return true;
      }
      mark = holds == null ? null : mark;
    }
    return mark;
  }
}
