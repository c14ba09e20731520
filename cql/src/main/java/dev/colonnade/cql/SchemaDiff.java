package dev.colonnade.cql;

import com.google.common.collect.Sets;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;

/**
 * The statements that take one schema to another, in an order that Cassandra accepts.
 *
 * @param obstacles the changes that no statement can make; if there is one, the steps are not whole
 */
public record SchemaDiff(List<Step> steps, List<Obstacle> obstacles) {
  /**
   * One statement, without its semicolon.
   *
   * @param removes whether it drops something
   */
  public record Step(String statement, boolean removes) {}

  /**
   * A change that would lose data or needs a new table.
   *
   * @param help what the {@code remedy} does
   * @param remedy the statements that move the data; empty if none can
   */
  public record Obstacle(String problem, String help, String remedy) {
    /** Returns it as the lines of an error message. */
    public String describe() {
      return "error: "
          + Wording.visible(problem)
          + (remedy.isEmpty()
              ? ""
              : "\n  help: " + help + ":\n" + remedy.indent(4).stripTrailing());
    }
  }

  /**
   * Compares two schemas. An option that is left out has Cassandra's default. If one names no
   * keyspace, it is taken to be for the other's only keyspace.
   */
  public static SchemaDiff between(CqlSchema older, CqlSchema newer) {
    return compare(older.inKeyspaceOf(newer), newer.inKeyspaceOf(older));
  }

  private static SchemaDiff compare(CqlSchema older, CqlSchema newer) {
    List<Step> steps = new ArrayList<>();
    List<Obstacle> obstacles = new ArrayList<>();
    for (CqlName name : Sets.union(newer.keyspaces.keySet(), older.keyspaces.keySet())) {
      CqlKeyspace before = older.peek(name);
      CqlKeyspace after = newer.peek(name);
      if (!newer.keyspaces.containsKey(name) && before.isDeclared) {
        steps.add(new Step("DROP KEYSPACE " + name, /* removes= */ true));
        continue;
      }
      boolean isAnonymous = after.isAnonymous || (before.isAnonymous && !after.isDeclared);
      if (!older.keyspaces.containsKey(name) && !isAnonymous) {
        CqlPrinter printer =
            after.isDeclared
                ? CqlPrinter.ofMigration(/* qualifies= */ true)
                : CqlPrinter.ofSchema();
        steps.add(new Step(printer.keyspace(after), /* removes= */ false));
      }
      new KeyspaceDiff(
              before,
              after,
              CqlPrinter.ofMigration(/* qualifies= */ !isAnonymous),
              steps,
              obstacles)
          .plan();
    }
    return new SchemaDiff(List.copyOf(steps), List.copyOf(obstacles));
  }
}
