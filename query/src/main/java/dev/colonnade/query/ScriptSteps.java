package dev.colonnade.query;

import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a script into what can run as one. Each change of the schema stores the whole of it, so a
 * run of CREATEs takes linear time only if it is one change.
 */
final class ScriptSteps {
  private ScriptSteps() {}

  /** Returns each run of statements that only add to the schema, and each other statement alone. */
  static List<List<Statement>> of(List<Statement> script) {
    List<List<Statement>> steps = new ArrayList<>();
    for (int start = 0, end; start < script.size(); start = end) {
      end = start + 1;
      while (end < script.size() && onlyAdds(script.get(start)) && onlyAdds(script.get(end))) {
        end++;
      }
      steps.add(script.subList(start, end));
    }
    return steps;
  }

  private static boolean onlyAdds(Statement statement) {
    return statement instanceof SchemaStatement
        && !(statement instanceof SchemaStatement.Drop
            || statement instanceof SchemaStatement.AlterFamily
            || statement instanceof SchemaStatement.DropKeyspace
            || (statement instanceof SchemaStatement.CreateComputedView view && view.replaces()));
  }
}
