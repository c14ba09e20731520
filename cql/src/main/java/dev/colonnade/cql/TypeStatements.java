package dev.colonnade.cql;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.grammar.CqlParser.AlterTypeContext;
import dev.colonnade.cql.grammar.CqlParser.CreateTypeContext;
import dev.colonnade.cql.grammar.CqlParser.FieldContext;
import dev.colonnade.cql.grammar.CqlParser.IfExistsContext;
import dev.colonnade.cql.grammar.CqlParser.RenamingContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates, alters and drops user types. */
record TypeStatements(CqlSchema schema, TermReader reader, ErrorCollector errors) {
  Effect create(CreateTypeContext context) {
    CqlReference written = reader.reference(context.reference());
    CqlKeyspace keyspace = schema.open(written, errors);
    CqlName name = written.name();
    if (keyspace.types.containsKey(name.stored())) {
      if (context.ifNotExists() == null) {
        errors.raise(
            name.place(),
            "the type " + name.cited() + " exists already",
            "keep one of the two, or write IF NOT EXISTS");
      }
      return new Effect.None();
    } else if (CqlType.NATIVE_NAMES.contains(
        Ascii.toLowerCase(context.reference().stop.getText()))) {
      throw Refusal.invalid(
          name.place(), name.cited() + " is the name of a native type", "choose another");
    }
    Map<CqlName, CqlType> fields = new LinkedHashMap<>();
    context.field().forEach(field -> add(field, fields, keyspace));
    keyspace.types.put(name.stored(), fields);
    return new Effect.None();
  }

  @CanIgnoreReturnValue
  private CqlType add(FieldContext context, Map<CqlName, CqlType> fields, CqlKeyspace keyspace) {
    CqlName name = reader.name(context.name());
    CqlType type = reader.in(keyspace).type(context.type());
    if (type.is("counter")) {
      errors.raise(name.place(), "a user type cannot hold a counter", "use a bigint");
    } else if (type.kind() == CqlType.Kind.USER && !type.frozen()) {
      errors.raise(
          TypeReader.rewritten(
              reader.place(context.type()),
              "a user type inside another must be frozen",
              type.freeze()));
    }
    if (fields.put(name, type) != null) {
      throw taken(name);
    }
    return type;
  }

  private static Refusal taken(CqlName field) {
    return Refusal.invalid(
        field.place(),
        "the type has a field " + field.cited() + " already",
        "give it another name");
  }

  Effect alter(AlterTypeContext context) {
    CqlReference written = reader.reference(context.reference());
    CqlKeyspace keyspace = homeOf(written);
    String name = written.name().stored();
    boolean ifExists = context.getChild(2) instanceof IfExistsContext;
    Map<CqlName, CqlType> known = keyspace.types.get(name);
    if (known == null) {
      return missing(written.name(), keyspace, ifExists);
    }
    Map<CqlName, CqlType> fields = new LinkedHashMap<>(known);
    if (context.field() != null) {
      if (context.ifNotExists() == null
          || !fields.containsKey(reader.name(context.field().name()))) {
        checkAddition(
            add(context.field(), fields, keyspace), name, keyspace, reader.place(context.field()));
      }
    } else if (context.type() != null) {
      errors.raise(
          reader.place(context.name()),
          "the type of a field cannot change",
          "add a field of the new type");
    }
    for (RenamingContext each : context.renaming()) {
      CqlName from = reader.name(each.from);
      if (fields.containsKey(from)) {
        fields = renamed(fields, from, reader.name(each.to));
      } else if (context.ifField == null) {
        throw Refusal.unknownName(from, "the type has no field " + from.cited(), fields.keySet());
      }
    }
    keyspace.types.put(name, fields);
    return new Effect.None();
  }

  private void checkAddition(CqlType added, String name, CqlKeyspace keyspace, Place place) {
    if (keyspace.holdsUserType(added, name)) {
      throw Refusal.invalid(
          place, "a user type cannot hold itself", "refer to the other value by its key");
    }
    obstacleToField(name, keyspace)
        .ifPresent(why -> errors.raise(place, why, "create a new type, and a column of it"));
  }

  /** Returns why the tables that use a type keep it from gaining a field. */
  static Optional<String> obstacleToField(String name, CqlKeyspace keyspace) {
    for (CqlTable table : keyspace.tables.values()) {
      for (Column column : table.columns().values()) {
        if (column.role() == CqlTable.Role.PARTITION
            && keyspace.holdsUserType(column.type(), name)) {
          return Optional.of(
              "the type is in the partition key of "
                  + table.name().cited()
                  + ", so it cannot gain a field");
        }
      }
    }
    return Optional.empty();
  }

  private static Map<CqlName, CqlType> renamed(
      Map<CqlName, CqlType> fields, CqlName from, CqlName to) {
    if (fields.containsKey(to) && !to.equals(from)) {
      throw taken(to);
    }
    Map<CqlName, CqlType> renamed = new LinkedHashMap<>();
    fields.forEach((field, type) -> renamed.put(field.equals(from) ? to : field, type));
    return renamed;
  }

  Effect drop(CqlReference written, boolean ifExists) {
    CqlKeyspace keyspace = homeOf(written);
    CqlName name = written.name();
    if (!keyspace.types.containsKey(name.stored())) {
      return missing(name, keyspace, ifExists);
    }
    Stream<CqlType> inUse =
        Stream.concat(
            keyspace.tables.values().stream()
                .flatMap(table -> table.columns().values().stream())
                .map(Column::type),
            keyspace.types.values().stream().flatMap(fields -> fields.values().stream()));
    if (inUse.anyMatch(type -> keyspace.holdsUserType(type, name.stored()))) {
      errors.raise(
          name.place(),
          "the type " + name.cited() + " is in use",
          "first drop the columns and types that have it");
    } else {
      keyspace.types.remove(name.stored());
    }
    return new Effect.None();
  }

  private CqlKeyspace homeOf(CqlReference written) {
    return schema.homeOf(written, each -> each.types.containsKey(written.name().stored()));
  }

  private Effect missing(CqlName name, CqlKeyspace keyspace, boolean ifExists) {
    if (!ifExists) {
      errors.raise(
          name.place(),
          "no type is named " + name.cited(),
          Wording.suggest(name.stored(), keyspace.types.keySet()));
    }
    return new Effect.None();
  }
}
