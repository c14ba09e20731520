package dev.colonnade.cql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.colonnade.cql.grammar.CqlParser;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements that the grammar leaves out: on functions, roles, permissions and the like. */
final class UnparsedStatements {
  /**
   * One that a schema keeps as text.
   *
   * @param keyspace the keyspace that it is about, and that its bare names are in
   * @param table the table that it is about
   * @param isRoutine whether it creates or drops a function or an aggregate
   */
  record Verbatim(
      String text, @Nullable CqlName keyspace, @Nullable CqlName table, boolean isRoutine) {}

  /** These leave nothing in a schema. */
  private static final Set<String> COMMANDS = Set.of("list", "copy", "source", "prune");

  private static final Set<String> VERBS =
      Set.of(
          "grant",
          "revoke",
          "add",
          "comment",
          "security",
          "attach",
          "detach",
          "restrict",
          "unrestrict");
  private static final Set<String> ROUTINES = Set.of("function", "aggregate");
  private static final Set<String> OTHER_OBJECTS =
      Set.of("trigger", "role", "user", "identity", "service", "service_level", "search");

  private UnparsedStatements() {}

  static boolean isVerb(String word) {
    return VERBS.contains(word) || COMMANDS.contains(word);
  }

  /** Ends the judging of a statement if it is one of these, once the schema has noted it. */
  static void intercept(RawStatement raw, CqlSchema schema) {
    String verb = raw.word(0);
    String object = raw.word(raw.word(1).equals("or") ? 3 : 1);
    if (verb.equals("source")) {
      throw Refusal.notJudged(
          raw.place(), "SOURCE is not followed: give that file on the command line");
    } else if (COMMANDS.contains(verb)) {
      throw notJudged(raw, verb);
    } else if (VERBS.contains(verb)) {
      schema.verbatim.add(withTarget(raw, schema));
      throw notJudged(raw, verb).with(new Effect.Verbatim());
    } else if (raw.changesSchema()
        && (ROUTINES.contains(object) || OTHER_OBJECTS.contains(object))) {
      schema.verbatim.add(
          ROUTINES.contains(object) ? routine(raw, schema) : withTarget(raw, schema));
      throw notJudged(raw, verb + " " + object).with(new Effect.Verbatim());
    }
  }

  private static Refusal notJudged(RawStatement raw, String kind) {
    return Refusal.notJudged(raw.place(), Ascii.toUpperCase(kind) + " is not part of a data model");
  }

  /** Also declares its name, so that a call of it is no error. */
  private static Verbatim routine(RawStatement raw, CqlSchema schema) {
    CqlReference name = raw.referenceBefore(raw.indexOf(CqlParser.LPAREN));
    CqlName home = requireNonNullElse(name.keyspace(), schema.current());
    if (raw.word(0).equals("create")) {
      schema.keyspaces.computeIfAbsent(home, CqlKeyspace::new).functions.add(name.name().stored());
    }
    return new Verbatim(raw.text(), home, null, /* isRoutine= */ true);
  }

  /** Finds the keyspace, function or table that follows the ON of a grant or a trigger. */
  private static Verbatim withTarget(RawStatement raw, CqlSchema schema) {
    int on = raw.indexOf(CqlParser.ON);
    int end = raw.indexOf(CqlParser.TO, CqlParser.FROM, CqlParser.USING, CqlParser.LPAREN);
    CqlName keyspace = null;
    CqlTable table = null;
    if (on < end && !raw.word(on + 1).equals("role")) {
      CqlReference target = raw.referenceBefore(end);
      if (raw.word(end - 2).equals("keyspace")) {
        keyspace = target.name();
      } else if (raw.word(on + 1).equals("function")) {
        keyspace = requireNonNullElse(target.keyspace(), schema.current());
      } else {
        table = schema.find(target).orElse(null);
      }
    }
    return table == null
        ? new Verbatim(raw.text(), keyspace, null, /* isRoutine= */ false)
        : new Verbatim(raw.text(), table.keyspace(), table.name(), /* isRoutine= */ false);
  }
}
