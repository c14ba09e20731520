package dev.colonnade.internal.stage;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.operator.JoinKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step from the sources of a view to its results. It reads a table, its driver, joins other
 * inputs to each record of that, and keeps some values of each row in its target.
 *
 * <p>At most one input, the fan, can give a row several matches. So a row is named by its driver's
 * record and its match in the fan, and can be computed again by itself. A stage that has groups has
 * only its driver.
 *
 * @param values the fields of the target, which start with its identity; with groups, what a row
 *     brings to its group
 * @param driven how many of the identity fields the driver decides. The fan decides the others.
 * @param target the number of one of {@link Stages#tables}, or {@link #RESULTS}
 */
public record Stage(
    List<Input> inputs, List<Expr> values, int driven, @Nullable GroupPlan groups, int target) {
  /** The target of the last stage. */
  public static final int RESULTS = -1;

  /** Where the records of an input are. */
  public sealed interface Feed {}

  /** One of the view's {@link Computation#sources}. */
  public record FromSource(int number) implements Feed {}

  /** The target of earlier stages. */
  public record FromTable(int number) implements Feed {}

  /** The elements of a collection. Each has its key if there is one, its value, and its place. */
  public record FromElements(Expr collection) implements Feed {}

  /**
   * One thing that a stage joins.
   *
   * @param offset where a row has its fields
   * @param marker the position after those, where a row has bytes that tell the match from any
   *     other, or a null if there is none
   * @param kind INNER, LEFT, SINGLE, or SEMI for a LEFT join that stops at its first match
   * @param on what a match must meet
   * @param filters what a row must meet, once it has this input
   * @param link null for the driver, and for elements
   */
  public record Input(
      Feed feed,
      int offset,
      int marker,
      JoinKind kind,
      boolean fans,
      List<Expr> on,
      List<Expr> filters,
      @Nullable Link link) {
    /** Returns whether a position of the row is one of its own. */
    public boolean holds(int position) {
      return position >= offset && position <= marker;
    }

    /** Returns those conditions without which a record is in no row, and that read only it. */
    public List<Expr> ownConditions() {
      return Stream.concat(on.stream(), kind == JoinKind.INNER ? filters.stream() : Stream.of())
          .filter(each -> each.positions().allMatch(this::holds))
          .toList();
    }
  }

  /**
   * How a joined table and an earlier one, its child, find each other's records.
   *
   * @param child the number of an input
   */
  public record Link(Search matches, int child, Search referrers) {}

  /**
   * Finds the records of a table for which each of {@code sought} equals one of {@code given}.
   *
   * @param orders in which each pair is equal
   * @param isIndexed whether the view keeps an index for it. If not, {@code sought} leads the
   *     table's key.
   * @param filters what a record must meet to be in that index
   */
  public record Search(
      List<Expr> sought,
      List<Expr> given,
      List<ValueOrder> orders,
      boolean isIndexed,
      List<Expr> filters) {}
}
