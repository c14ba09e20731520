package dev.colonnade.query.plan;

import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Scope;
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
      if (Planner.plan(ScriptParser.selectOf(query), scope) instanceof Plan.Unserved unserved) {
        String advice = unserved.advice(scope.keyspace());
        warnings.add(
            "warning: query '"
                + query.name().name()
                + "' cannot run: "
                + unserved.reason()
                + "\n  help: "
                + advice.replace("\n", "\n    "));
      }
    }
    return warnings;
  }
}
