package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.NamedQuery;
import java.util.ArrayList;
import java.util.List;

/** Checks the queries that a schema keeps. */
public final class NamedQueries {
  private NamedQueries() {}

  /**
   * Returns a warning for each query that nothing serves. Such a query is kept, because it may come
   * before its view or outlive it.
   *
   * @throws ScriptException if a query makes no sense whatever is stored
   */
  public static List<String> warnings(List<NamedQuery> queries, Scope scope) {
    List<String> warnings = new ArrayList<>();
    for (NamedQuery query : queries) {
      Statement statement = ScriptParser.statementOf(query);
      Select select =
          statement instanceof Statement.Write write ? write.select() : (Select) statement;
      if (select != null && Planner.plan(select, scope) instanceof Plan.Unserved unserved) {
        warnings.add(warning(query, unserved.reason(), unserved.advice(scope.keyspace())));
      } else if (statement instanceof Statement.Write write) {
        try {
          WritePlan.check(write, scope.schemaOf(write.family()));
        } catch (InvalidInputException e) {
          warnings.add(
              warning(query, e.problem(), requireNonNullElse(e.help(), "change the query")));
        }
      }
    }
    return warnings;
  }

  private static String warning(NamedQuery query, String reason, String advice) {
    return "warning: query '"
        + query.name().name()
        + "' cannot run: "
        + reason
        + "\n  help: "
        + advice.replace("\n", "\n    ");
  }
}
