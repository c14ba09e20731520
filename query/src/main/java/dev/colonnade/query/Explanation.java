package dev.colonnade.query;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.Printer;
import dev.colonnade.ddl.tree.Condition;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.Wording;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.Schema;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts a plan into words. {@code arguments} gives the literal that a {@code ?} stands for. */
record Explanation(Schema schema, UnaryOperator<Literal> arguments, boolean onCluster) {

  String of(Select select, Plan plan) {
    if (plan instanceof Plan.RankOfOne one) {
      return describe(select, one.lookup())
          + line(
              "rank",
              "counts the entries ahead of it in "
                  + nameOf(one.ranking().layout())
                  + ", by "
                  + order(one.ranking(), one.ranking().tieDepth()));
    }
    Plan.Read read = (Plan.Read) plan;
    boolean startsBelowTop = read.where().fields().size() > read.rankDepth();
    return describe(select, read)
        + (select.groupBy().isEmpty()
            ? ""
            : line("groups", "by " + Wording.list(select.groupBy()) + ", summed up as they pass"))
        + (select.selects(Select.Output.RANK)
            ? line(
                "rank",
                startsBelowTop
                    ? "also counts the columns ahead of the slice"
                    : "counted as the columns pass")
            : "");
  }

  private String describe(Select select, Plan.Read read) {
    FamilySchema layout = read.layout();
    String rows = conditions(read, layout.key());
    String columns = conditions(read, layout.columnName());
    String order = order(read, layout.identity().size());
    if (read.scansRows()) {
      rows =
          (rows.isEmpty() ? "a scan of every row" : "a scan of the rows with " + rows)
              + (read.rowsReversed() ? ", in reverse key order" : ", in key order");
    }
    return "read "
        + nameOf(layout)
        + "\n"
        + line("rows", rows.isEmpty() ? "the only one" : rows)
        + (onCluster && read.scansRows()
            ? line("cost", "a scan of all row keys, which a cluster does not keep in order")
            : "")
        + (layout.bucket() == null
            ? ""
            : line("buckets", "each " + layout.bucket() + " in the range, in turn"))
        + (layout.columnName().isEmpty()
            ? ""
            : line("columns", columns.isEmpty() ? "all" : columns))
        + (order.isEmpty()
            ? ""
            : line("order", order + (read.namesReversed() ? " (reversed)" : " (as stored)")))
        + limit(select.perRowLimit(), " of each row")
        + limit(select.limit(), "");
  }

  private String nameOf(FamilySchema layout) {
    return schema.find(layout.name()).orElseThrow().noun() + " " + layout.name();
  }

  private String conditions(Plan.Read read, List<KeyField> fields) {
    return read.where().conditionsOn(fields).stream()
        .map(
            each ->
                Printer.print(
                    new Condition(
                        each.field(),
                        each.operator(),
                        Lists.transform(each.values(), arguments::apply))))
        .collect(joining(" AND "));
  }

  private static String order(Plan.Read read, int depth) {
    return read.layout().identity().subList(read.layout().key().size(), depth).stream()
        .map(
            field ->
                field.name()
                    + ((field.direction() == Direction.DESC) == read.namesReversed()
                        ? ""
                        : " DESC"))
        .collect(joining(", "));
  }

  private String limit(Select.@Nullable Limit limit, String scope) {
    return limit == null
        ? ""
        : line(
            "limit",
            "the first "
                + Printer.print(arguments.apply(limit.count()))
                + scope
                + (limit.withTies() ? ", with ties" : ""));
  }

  private static String line(String label, String text) {
    return "  " + Strings.padEnd(label + ":", 9, ' ') + Wording.visible(text) + "\n";
  }
}
