package dev.colonnade.query.physical;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Puts a plan into words. A heading says where rows come from, and each line under it what is then
 * done to them. The other side of a join is a plan of its own, further in.
 */
public final class Explanation {
  private final BoundSelect query;
  private final Schema schema;
  private final Literals arguments;
  private final Site site;
  private final StringBuilder text = new StringBuilder();
  private final Set<Expr.RankIn> explained = new HashSet<>();
  private String indent = "";

  private Explanation(BoundSelect query, Schema schema, Literals arguments, Site site) {
    this.query = query;
    this.schema = schema;
    this.arguments = arguments;
    this.site = site;
  }

  /** A parameter is shown as its value among {@code arguments}, if it has one. */
  public static String of(
      PlanNode plan, BoundSelect query, Schema schema, Literals arguments, Site site) {
    Explanation out = new Explanation(query, schema, arguments, site);
    plan.explain(out);
    out.ranksOfResults();
    return out.text.toString();
  }

  Site site() {
    return site;
  }

  void heading(String words) {
    text.append(indent).append(Wording.visible(words)).append('\n');
  }

  void line(String label, String words) {
    heading("  " + Strings.padEnd(label + ":", 9, ' ') + words);
  }

  void nested(PlanNode plan) {
    String outer = indent;
    indent += "    ";
    plan.explain(this);
    indent = outer;
  }

  /** Says how the ranks that name a view are found, unless that has been said. */
  void ranksOfResults() {
    if (indent.isEmpty()) {
      query.ranksInViews().forEach(this::rank);
    }
  }

  void rank(Expr.RankIn rank) {
    boolean isDense = rank.measure() == Ranking.Measure.DENSE_RANK;
    String way =
        !isDense && hasCounts(rank.table())
            ? "from the counts of "
            : !isDense && isCountedByServer(rank.table())
                ? "the server counts the entries ahead in "
                : "reads the entries ahead in ";
    if (explained.add(rank)) {
      line(
          "rank",
          way
              + nameOf(rank.table())
              + ", by "
              + storedOrder(
                  schema.schemaOf(rank.table()), rank.scope(), rank.tieDepth(), rank.reversed()));
    }
  }

  /** Returns what passes the first rows of a plan unread, if anything does. */
  Optional<String> countsUnder(PlanNode plan) {
    return plan.readUnder(PlanNode::isOneToOne)
        .filter(read -> !read.slice().scansRows() && !read.arrangement().merges())
        .map(read -> read.table().name())
        .map(
            table ->
                hasCounts(table)
                    ? "the counts of the view"
                    : isCountedByServer(table) ? "counts on the server" : null);
  }

  boolean hasCounts(QualifiedName table) {
    return site == Site.EMBEDDED
        && schema.find(table).orElseThrow() instanceof ViewSchema view
        && !view.columnName().isEmpty();
  }

  boolean isCountedByServer(QualifiedName table) {
    return site == Site.CLUSTER && !schema.schemaOf(table).columnName().isEmpty();
  }

  String nameOf(QualifiedName table) {
    return schema.find(table).orElseThrow().noun() + " " + table;
  }

  static String storedOrder(FamilySchema table, int from, int to, boolean reversed) {
    return table.identity().subList(from, to).stream()
        .map(
            field ->
                field.name() + ((field.direction() == Direction.DESC) == reversed ? "" : " DESC"))
        .collect(joining(", "));
  }

  String keys(List<SortKey> keys) {
    return keys.stream()
        .map(
            key ->
                values(List.of(key.expr()))
                    + (key.direction() == Direction.DESC ? " DESC" : "")
                    + (key.nullsFirst() ? " NULLS FIRST" : ""))
        .collect(joining(", "));
  }

  String values(List<Expr> exprs) {
    return exprs.stream().map(this::withArguments).map(Printer::print).collect(joining(", "));
  }

  String conditions(List<Expr> all) {
    return Printer.conditions("", all.stream().map(this::withArguments).toList());
  }

  boolean isWritten(Expr expr) {
    return query.spelling().find(expr).isPresent();
  }

  private Expression withArguments(Expr expr) {
    return query
        .spelling()
        .of(expr)
        .withLeaves(
            leaf -> leaf instanceof Literal literal ? arguments.resolveIfGiven(literal) : leaf);
  }
}
