package dev.colonnade.cql;

import dev.colonnade.cql.grammar.CqlParser.AlterKeyspaceContext;
import dev.colonnade.cql.grammar.CqlParser.CreateKeyspaceContext;
import dev.colonnade.cql.grammar.CqlParser.UseContext;
import java.util.Map;

/** Creates, alters and selects keyspaces. */
record KeyspaceStatements(CqlSchema schema, TermReader reader, ErrorCollector errors) {
  static final int LONGEST_NAME = 48;

  Effect use(UseContext context) {
    CqlName name = reader.name(context.name());
    if (!CqlSchema.isSystem(name)) {
      schema.open(name, errors);
    }
    schema.use(name);
    return new Effect.Use(name);
  }

  Effect create(CreateKeyspaceContext context) {
    CqlName name = reader.name(context.name());
    checkName(name, LONGEST_NAME, errors);
    Map<String, Term> options = new OptionReader(reader, errors).ofKeyspace(context.properties());
    if (!options.containsKey("replication")) {
      errors.note(
          Refusal.invalid(
              reader.place(context),
              "a keyspace needs a replication",
              "give it one, such as replication = " + CqlPrinter.SAFE_REPLICATION));
    }
    if (!schema.peek(name).isDeclared) {
      schema.declare(name).options.putAll(options);
    } else if (context.ifNotExists() == null) {
      errors.raise(
          name.place(),
          "the keyspace " + name.cited() + " exists already",
          "write CREATE KEYSPACE IF NOT EXISTS");
    }
    schema.suggest(name);
    return new Effect.KeyspaceCreated(name);
  }

  Effect alter(AlterKeyspaceContext context) {
    CqlName name = reader.name(context.name());
    Map<String, Term> options = new OptionReader(reader, errors).ofKeyspace(context.properties());
    if (CqlSchema.isSystem(name)) {
      throw Refusal.notJudged(name.place(), "it is about one of Cassandra's own keyspaces");
    } else if (context.ifExists() == null || schema.keyspaces.containsKey(name)) {
      schema.open(name, errors).options.putAll(options);
    }
    return new Effect.None();
  }

  Effect drop(CqlName name, boolean ifExists) {
    if (schema.isMissing(name) && !ifExists) {
      throw Refusal.invalid(
              name.place(), "no keyspace is named " + name.cited(), "write DROP KEYSPACE IF EXISTS")
          .with(new Effect.NothingDropped(name));
    }
    return schema.drop(name) ? new Effect.KeyspaceDropped(name) : new Effect.NothingDropped(name);
  }

  /** Keyspaces, tables and indexes are directories and files on a server. */
  static void checkName(CqlName name, int longest, ErrorCollector errors) {
    if (!name.stored().matches("\\w+") || name.stored().length() > longest) {
      errors.raise(
          name.place(),
          "Cassandra cannot use the name " + name.cited(),
          "even in quotes, it takes up to " + longest + " ASCII letters, digits and underscores");
    }
  }
}
