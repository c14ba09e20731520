package dev.colonnade.ddl.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.text.Wording;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes an INSERT, an UPDATE or a DELETE as text that parses back to it, with its parameters in
 * their order.
 */
final class WritePrinter {
  private WritePrinter() {}

  static String print(Statement.Write write) {
    String family = Printer.print(write.family());
    if (write instanceof Statement.Update update) {
      return "UPDATE "
          + family
          + " "
          + set(update.assignments())
          + Printer.conditions(" WHERE ", update.where())
          + guard(update.guard());
    } else if (write instanceof Statement.Delete delete) {
      return "DELETE FROM "
          + family
          + using(delete.using())
          + Printer.conditions(" WHERE ", delete.where())
          + guard(delete.guard());
    }
    Statement.Insert insert = (Statement.Insert) write;
    Statement.OnConflict action = insert.onConflict();
    String conflict = action == null ? "" : conflict(action);
    boolean isUsingFirst =
        action != null
            && !action.assignments().isEmpty()
            && options(insert.using()).values().stream()
                .anyMatch(
                    each ->
                        each.place().start() < action.assignments().get(0).field().place().start());
    return "INSERT INTO "
        + family
        + names(insert.fields())
        + " "
        + (insert.select() != null
            ? Printer.print(insert.select())
            : "VALUES " + Wording.list(Lists.transform(insert.rows(), WritePrinter::row)))
        + (isUsingFirst ? using(insert.using()) + conflict : conflict + using(insert.using()));
  }

  private static String row(Statement.ValueList row) {
    return "(" + Wording.list(Lists.transform(row.values(), ExpressionPrinter::print)) + ")";
  }

  private static String names(List<Identifier> fields) {
    return fields.isEmpty()
        ? ""
        : " (" + Wording.list(Lists.transform(fields, each -> Printer.print(each.name()))) + ")";
  }

  private static String conflict(Statement.OnConflict action) {
    if (action.isIfNotExists()) {
      return " IF NOT EXISTS";
    }
    return " ON CONFLICT"
        + names(action.target())
        + (action.assignments().isEmpty()
            ? " DO NOTHING"
            : " DO UPDATE "
                + set(action.assignments())
                + Printer.conditions(" WHERE ", action.conditions()));
  }

  private static String set(List<Statement.Assignment> assignments) {
    return "SET "
        + Wording.list(
            Lists.transform(
                assignments,
                each -> Printer.print(each.field().name()) + " = " + Printer.print(each.value())));
  }

  private static String guard(Statement.@Nullable Guard guard) {
    return guard == null
        ? ""
        : guard.conditions().isEmpty()
            ? " IF EXISTS"
            : Printer.conditions(" IF ", guard.conditions());
  }

  private static Map<String, Literal> options(Statement.Using using) {
    Map<String, Literal> options = new LinkedHashMap<>();
    Optional.ofNullable(using.timestamp()).ifPresent(each -> options.put("TIMESTAMP", each));
    Optional.ofNullable(using.ttl()).ifPresent(each -> options.put("TTL", each));
    return options;
  }

  private static String using(Statement.Using using) {
    Map<String, Literal> options = options(using);
    return options.entrySet().stream()
        .sorted(Comparator.comparingInt(each -> each.getValue().place().start()))
        .map(each -> each.getKey() + " " + Printer.print(each.getValue()))
        .collect(joining(" AND ", options.isEmpty() ? "" : " USING ", ""));
  }
}
