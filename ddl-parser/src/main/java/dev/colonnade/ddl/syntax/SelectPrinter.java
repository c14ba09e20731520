package dev.colonnade.ddl.syntax;

import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a SELECT as text that parses back to it. */
final class SelectPrinter {
  private SelectPrinter() {}

  /** {@code gap} goes before each clause. */
  static String print(Select select, String gap) {
    Select.Limits limits = select.limits();
    Literal offset = limits.offset();
    return (select.with().isEmpty()
            ? ""
            : select.with().stream()
                .map(
                    each ->
                        Printer.print(each.name().name())
                            + names(each.fields())
                            + " AS "
                            + subquery(each.select()))
                .collect(joining(", ", "WITH ", gap)))
        + (select.source() instanceof From.Compound compound
            ? compound(compound, gap)
            : clauses(select, gap))
        + ExpressionPrinter.orderings(gap + "ORDER BY ", select.orderBy())
        + limit(" PER ROW LIMIT ", limits.perRow())
        + limit(" LIMIT ", limits.total())
        + Printer.conditions(" EACH SIDE OF ", limits.around())
        + (offset == null ? "" : " OFFSET " + Printer.print(offset))
        + (select.allowsFiltering() ? " ALLOW FILTERING" : "");
  }

  private static String clauses(Select select, String gap) {
    return select.selectors().stream()
            .map(each -> Printer.print(each.value()) + as(each.alias()))
            .collect(joining(", ", select.distinct() ? "SELECT DISTINCT " : "SELECT ", ""))
        + (select.source() == null ? "" : gap + "FROM " + from(select.source(), gap))
        + Printer.conditions(gap + "WHERE ", select.where())
        + (select.groupBy().isEmpty()
            ? ""
            : select.groupBy().stream()
                .map(Printer::print)
                .collect(joining(", ", gap + "GROUP BY ", "")))
        + Printer.conditions(gap + "HAVING ", select.having());
  }

  private static String compound(From.Compound compound, String gap) {
    return compound.operands().stream()
        .map(each -> needsParentheses(each) ? subquery(each) : print(each, gap))
        .collect(joining(gap + compound.operator() + (compound.all() ? " ALL" : "") + gap));
  }

  private static boolean needsParentheses(Select operand) {
    return operand.source() instanceof From.Compound
        || !operand.with().isEmpty()
        || !operand.orderBy().isEmpty()
        || !operand.limits().equals(Select.Limits.NONE)
        || operand.allowsFiltering();
  }

  private static String from(From source, String gap) {
    if (source instanceof From.Table table) {
      return Printer.print(table.name()) + as(table.alias());
    } else if (source instanceof From.Common common) {
      return Printer.print(common.name().name()) + as(common.alias());
    } else if (source instanceof From.Derived derived) {
      return subquery(derived.select()) + as(derived.alias()) + names(derived.fields());
    } else if (source instanceof From.Unnest unnest) {
      return "UNNEST("
          + Printer.print(unnest.collection())
          + ")"
          + as(unnest.alias())
          + names(unnest.fields());
    }
    From.Join join = (From.Join) source;
    String right = from(join.right(), gap);
    if (join.kind() == From.Join.Kind.COMMA) {
      return from(join.left(), gap) + ", " + right;
    }
    return from(join.left(), gap)
        + gap
        + (join.kind() == From.Join.Kind.INNER ? "JOIN " : join.kind() + " JOIN ")
        + (join.right() instanceof From.Join ? "(" + right + ")" : right)
        + (join.using().isEmpty()
            ? Printer.conditions(" ON ", join.on())
            : " USING" + names(join.using()));
  }

  private static String subquery(Select select) {
    return "(" + print(select, " ") + ")";
  }

  private static String names(List<Identifier> names) {
    return names.isEmpty()
        ? ""
        : names.stream().map(each -> Printer.print(each.name())).collect(joining(", ", " (", ")"));
  }

  private static String as(@Nullable Identifier alias) {
    return alias == null ? "" : " AS " + Printer.print(alias.name());
  }

  private static String limit(String keyword, Select.@Nullable Limit limit) {
    return limit == null
        ? ""
        : keyword + Printer.print(limit.count()) + (limit.withTies() ? " WITH TIES" : "");
  }
}
