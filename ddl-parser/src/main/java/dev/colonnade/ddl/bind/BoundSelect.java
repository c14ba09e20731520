package dev.colonnade.ddl.bind;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT whose names have been resolved and whose types agree. It says nothing yet of how it is
 * answered. Immutable.
 *
 * <p>Its rows have the values of each item of FROM, and after those the aggregates and the ranks
 * that name no view.
 *
 * @param where with what reading a view by its name implies
 * @param row for PER ROW LIMIT, what the records of one row share; otherwise empty
 * @param around picks the result in the middle, for EACH SIDE OF
 * @param ranks the position of each rank that names no view
 * @param written how the expressions were written, by identity
 */
public record BoundSelect(
    Select select,
    List<Output> outputs,
    Dependencies sources,
    List<Expr> where,
    @Nullable Grouping grouping,
    List<Expr> having,
    List<SortKey> order,
    List<SortKey> row,
    List<Expr> around,
    Counts counts,
    Map<Ranking.Measure, Integer> ranks,
    Inputs inputs,
    IdentityHashMap<Expr, Expression> written) {

  /** The numbers after PER ROW LIMIT, LIMIT and OFFSET, or 0 where one is not given. */
  public record Counts(Expr perRow, Expr total, Expr offset) {}

  /** One field of the results. */
  public record Output(Name heading, Expr value) {}

  /**
   * Binds a SELECT.
   *
   * @throws ScriptException if it makes no sense, whatever is stored
   */
  public static BoundSelect of(Select select, Scope scope) {
    if (!select.isFlat()
        || select.distinct()
        || select.orderBy().stream().anyMatch(Select.Ordering::nullsFirst)
        || select.joins().stream()
            .anyMatch(
                join ->
                    join.kind() != From.Join.Kind.INNER && join.kind() != From.Join.Kind.LEFT)) {
      throw select.place().error("this form of SELECT is not supported", null);
    }
    FamilySchema named = scope.schemaOf(select.from());
    return new SelectBinder(select, named, scope.schema().familyOf(named.name()), scope).bind();
  }

  /** As above, but FROM stands for {@code family}, which need not be in the scope. */
  public static BoundSelect of(Select select, FamilySchema family, Scope scope) {
    return new SelectBinder(select, family, family, scope).bind();
  }

  /** Returns what FROM names. */
  public FromItem from() {
    return sources.items().get(0);
  }

  /** Returns what is computed after the records have been found and grouped. */
  public Stream<Expr> afterGroups() {
    return Streams.concat(
        outputs.stream().map(Output::value),
        having.stream(),
        around.stream(),
        Stream.concat(order.stream(), row.stream()).map(SortKey::expr));
  }

  /** Returns the fields of FROM's family that are read. */
  public Set<Name> fields() {
    return expressions()
        .flatMap(Expr::parts)
        .flatMap(each -> from().fieldOf(each).stream())
        .collect(toImmutableSet());
  }

  /** Returns all that it computes from its rows. */
  public Stream<Expr> expressions() {
    Stream<Expr> joined =
        sources.joins().stream()
            .flatMap(
                join ->
                    Stream.concat(join.identity().stream(), Stream.ofNullable(join.condition())));
    Stream<Expr> grouped =
        Stream.ofNullable(grouping)
            .flatMap(
                groups ->
                    Stream.concat(
                        groups.keys().stream().map(SortKey::expr),
                        groups.aggregates().stream()
                            .flatMap(each -> Stream.ofNullable(each.argument()))));
    return Streams.concat(afterGroups(), where.stream(), joined, grouped);
  }

  /** Returns the ranks that name a view. */
  public Stream<Expr> ranksInViews() {
    return written.keySet().stream()
        .filter(Expr.RankIn.class::isInstance)
        .distinct()
        .sorted(Comparator.comparing(each -> expressionOf(each).place().start()));
  }

  /** Returns an expression as it was, or could have been, written. */
  public Expression expressionOf(Expr expr) {
    Expression known = written.get(expr);
    if (known != null) {
      return known;
    }
    Place place = select.place();
    List<Expression> operands = expr.operands().stream().map(this::expressionOf).toList();
    if (expr instanceof Expr.Call call) {
      return call.operator() == Operator.CAST
          ? operands.get(0)
          : call.operator().isPeriod()
              ? new Expression.Invocation(
                  Name.of(Ascii.toLowerCase(call.operator().name())), false, operands, place)
              : new Expression.Operation(Syntax.valueOf(call.operator().name()), operands, place);
    }
    return new Expression.FieldValue(new Identifier(from().fieldOf(expr).orElseThrow(), place));
  }

  /** Returns an expression for a message. */
  public String describe(Expr expr) {
    return from()
        .fieldOf(expr)
        .map(field -> "'" + field + "'")
        .orElseGet(() -> Wording.excerpt(Printer.print(expressionOf(expr))));
  }
}
