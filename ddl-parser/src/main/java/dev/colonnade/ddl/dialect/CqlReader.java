package dev.colonnade.ddl.dialect;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.colonnade.ddl.source.Faults;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Set;

/**
 * Reads a CQL script into a schema. It descends by hand, because most of CQL need only be passed
 * over, and a generated parser takes longer to warm up than a large schema takes to read.
 */
final class CqlReader {
  private static final Set<String> VERBS =
      ImmutableSet.of(
          "create",
          "alter",
          "drop",
          "use",
          "select",
          "insert",
          "update",
          "delete",
          "truncate",
          "grant",
          "revoke");
  private static final Set<String> OBJECTS =
      ImmutableSet.of(
          "keyspace",
          "table",
          "index",
          "type",
          "materialized",
          "function",
          "aggregate",
          "trigger",
          "role",
          "user");

  private final Tokens tokens;
  private final ForeignSchema schema;
  private final Approximations approximations;
  private final CqlTableReader tables;

  CqlReader(Source source, ForeignSchema schema, Approximations approximations) {
    this.tokens = new Tokens(source, Dialect.CQL);
    this.schema = schema;
    this.approximations = approximations;
    this.tables = new CqlTableReader(tokens, schema, approximations);
  }

  void read(Faults faults) {
    tokens.forEachStatement(faults, this::statement);
  }

  private void statement() {
    Place start = tokens.place();
    String verb = tokens.peek(0);
    switch (verb) {
      case "create", "alter", "drop" -> definition(verb, start);
      case "use" -> {
        tokens.next();
        schema.use(tokens.name());
      }
      case "select" -> new CqlSelectReader(tokens, approximations).read().ifPresent(schema::select);
      case "insert", "update", "delete", "truncate", "copy", "begin" -> {
        approximations.addDataStatement(start, verb.equals("begin") ? "batch" : verb);
        skipStatement();
      }
      case "apply" -> tokens.expect("APPLY", "BATCH");
      case "grant", "revoke", "list", "add", "comment", "security" -> passOver(start, verb);
      case "source" -> {
        approximations.add(start, "passed over SOURCE: give that file on the command line");
        tokens.skipLine();
        return;
      }
      case "describe",
          "desc",
          "consistency",
          "serial",
          "tracing",
          "paging",
          "expand",
          "show",
          "capture",
          "login",
          "clear",
          "cls",
          "help",
          "exit",
          "quit" -> {
        // These only set up cqlsh, or ask it something.
        tokens.skipLine();
        return;
      }
      default -> throw tokens.expectedOneOf("a statement", VERBS);
    }
    tokens.expectEnd();
  }

  private void definition(String verb, Place start) {
    tokens.next();
    tokens.accept("OR", "REPLACE");
    tokens.accept("CUSTOM");
    String object = tokens.peek(0);
    switch (object) {
      case "keyspace", "schema" -> keyspace(verb);
      case "table", "columnfamily" -> table(verb);
      case "materialized" -> view(verb);
      case "index" -> index(verb);
      case "type" -> userType(verb);
      case "function",
          "aggregate",
          "trigger",
          "role",
          "user",
          "identity",
          "service",
          "service_level",
          "search" ->
          passOver(start, verb + " " + object);
      default ->
          throw tokens.expectedOneOf("KEYSPACE, TABLE, INDEX, TYPE or MATERIALIZED VIEW", OBJECTS);
    }
  }

  private void keyspace(String verb) {
    tokens.next();
    condition();
    Identifier name = tokens.name();
    if (verb.equals("drop")) {
      schema.dropKeyspace(name);
      return;
    } else if (verb.equals("create")) {
      schema.createKeyspace(name);
    }
    if (tokens.accept("WITH")) {
      tokens.skipUntil();
    }
  }

  private void table(String verb) {
    tokens.next();
    boolean conditional = condition();
    Reference name = tokens.reference();
    switch (verb) {
      case "create" -> tables.createTable(name, conditional);
      case "alter" -> tables.alterTable(name);
      default -> schema.drop(name);
    }
  }

  private void view(String verb) {
    tokens.expect("MATERIALIZED", "VIEW");
    boolean conditional = condition();
    Reference name = tokens.reference();
    switch (verb) {
      case "create" -> tables.createView(name, conditional);
      case "alter" -> tokens.skipUntil(); // Only tuning options can change.
      default -> schema.drop(name);
    }
  }

  private void index(String verb) {
    Place start = tokens.place();
    tokens.next();
    condition();
    Reference name = tokens.at("ON") ? null : tokens.reference();
    if (verb.equals("drop") && name != null) {
      schema.dropIndex(name);
      return;
    }
    tokens.expect("ON");
    Reference on = tokens.reference();
    ForeignTable table = schema.findFor("CREATE INDEX", ForeignTable.class, on);
    tokens.expect("(");
    List<Identifier> targets = tokens.at(")") ? List.of() : tokens.list(this::indexTarget);
    tokens.expect(")");
    boolean namesClass = tokens.accept("USING");
    if (namesClass || tokens.accept("WITH")) {
      tokens.skipUntil();
    }
    if (table == null) {
      return;
    } else if (targets.isEmpty()) {
      approximations.add(start, "the custom index on '" + on.name() + "' is not carried");
    }
    for (Identifier target : targets) {
      Name index = name != null ? name.name() : Name.abridged(on.name() + "_" + target + "_idx");
      schema.createIndex(on, new Identifier(index, start), table.column(target), namesClass);
    }
  }

  /**
   * Reads {@code column}, {@code KEYS(column)} and its like, or Scylla's {@code (partition key)}.
   */
  private Identifier indexTarget() {
    Identifier column = tokens.at("(") ? null : tokens.name();
    if (tokens.accept("(")) {
      column = tokens.list(tokens::name).get(0);
      tokens.expect(")");
    }
    return requireNonNull(column);
  }

  /** The fields of a user type are not carried, which is listed at each column that has it. */
  private void userType(String verb) {
    tokens.next();
    condition();
    Reference name = tokens.reference();
    if (verb.equals("create")) {
      schema.userTypes.add(name.name());
    }
    tokens.skipUntil();
  }

  private boolean condition() {
    return tokens.accept("IF", "NOT", "EXISTS") || tokens.accept("IF", "EXISTS");
  }

  private void passOver(Place start, String statement) {
    approximations.add(
        start, "passed over " + Ascii.toUpperCase(statement) + ": it has no counterpart here");
    skipStatement();
  }

  private void skipStatement() {
    tokens.next();
    tokens.skipUntil();
  }
}
