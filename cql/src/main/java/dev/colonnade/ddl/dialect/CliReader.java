package dev.colonnade.ddl.dialect;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Longs;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Set;

/** Reads a cassandra-cli script into a schema. */
final class CliReader {
  private static final Set<String> VERBS =
      ImmutableSet.of("create", "update", "drop", "use", "set", "get", "list", "assume");

  private final Tokens tokens;
  private final MergedSchema schema;
  private final Approximations approximations;

  CliReader(Source source, MergedSchema schema, Approximations approximations) {
    this.tokens = new Tokens(source);
    this.schema = schema;
    this.approximations = approximations;
  }

  void read(Faults faults) {
    tokens.forEachStatement(faults, this::statement);
  }

  private void statement() {
    String verb = tokens.peek(0);
    switch (verb) {
      case "create", "update", "drop" -> definition(verb);
      case "use" -> {
        tokens.next();
        schema.use(tokens.name());
        if (tokens.atName() && tokens.peek(1).startsWith("'")) {
          tokens.skipUntil(); // A user and a password.
        }
      }
      case "set", "get", "del", "incr", "decr", "count", "list", "truncate", "assume" -> {
        approximations.addDataStatement(tokens.place(), verb);
        tokens.next();
        tokens.skipUntil();
      }
      case "connect", "show", "describe", "consistencylevel", "help", "?", "exit", "quit" -> {
        // These only set up the client, or ask it something.
        tokens.skipLine();
        return;
      }
      default -> throw tokens.expectedOneOf("a statement", VERBS);
    }
    tokens.expectEnd();
  }

  private void definition(String verb) {
    tokens.next();
    if (tokens.accept("KEYSPACE")) {
      keyspace(verb, tokens.name());
    } else if (tokens.accept("COLUMN", "FAMILY")) {
      Identifier name = tokens.name();
      family(verb, new Reference(null, name.name(), name.place()));
    } else if (verb.equals("drop") && tokens.accept("INDEX", "ON")) {
      dropIndex();
    } else {
      throw tokens.expected("KEYSPACE or COLUMN FAMILY");
    }
  }

  private void keyspace(String verb, Identifier name) {
    if (verb.equals("drop")) {
      schema.dropKeyspace(name);
      return;
    } else if (verb.equals("create")) {
      schema.createKeyspace(name);
    }
    if (tokens.accept("WITH") || tokens.accept("AND")) {
      tokens.skipUntil();
    }
  }

  private void family(String verb, Reference name) {
    if (verb.equals("drop")) {
      schema.drop(name);
      return;
    }
    ThriftFamily known =
        verb.equals("update")
            ? schema.findFor("UPDATE COLUMN FAMILY", ThriftFamily.class, name)
            : null;
    ThriftFamily family = known != null ? known : new ThriftFamily(name);
    while (tokens.accept("WITH") || tokens.accept("AND")) {
      attribute(family);
    }
    if (verb.equals("create")) {
      schema.create(family, /* ifNotExists= */ false);
    }
  }

  private void attribute(ThriftFamily family) {
    Identifier name = tokens.name();
    tokens.expect("=");
    Place place = tokens.place();
    switch (Ascii.toLowerCase(name.toString())) {
      case "column_type" -> family.setColumnType(value(), place);
      case "comparator" -> family.comparator = type();
      case "subcomparator" -> family.subcomparator = type();
      case "key_validation_class" -> family.keyValidator = type();
      case "default_validation_class" -> family.validator = type();
      case "default_time_to_live" -> family.ttl = seconds();
      case "column_metadata" -> metadata(family);
      default -> {
        Tuning.passOver(name, approximations);
        skipValue();
      }
    }
  }

  /** The list replaces any earlier one. Its commas are optional. */
  private void metadata(ThriftFamily family) {
    family.metadata.clear();
    tokens.expect("[");
    while (!tokens.accept("]")) {
      ThriftFamily.Metadata entry = metadataEntry();
      family.metadata.put(entry.column(), entry);
      tokens.accept(",");
    }
  }

  private ThriftFamily.Metadata metadataEntry() {
    Place start = tokens.place();
    String column = null;
    ThriftFamily.Typed validator = null;
    boolean indexed = false;
    tokens.expect("{");
    while (!tokens.accept("}")) {
      String key = Ascii.toLowerCase(tokens.name().toString());
      tokens.expect(":");
      switch (key) {
        case "column_name" -> column = value();
        case "validation_class" -> validator = type();
        default -> skipValue();
      }
      indexed |= key.equals("index_type");
      tokens.accept(",");
    }
    if (column == null || validator == null) {
      throw tokens
          .since(start)
          .error(
              "this column needs a column_name and a validation_class",
              "write {column_name: age, validation_class: LongType}");
    }
    return new ThriftFamily.Metadata(column, validator, indexed);
  }

  private void dropIndex() {
    Place place = tokens.place();
    // Family.column is one word, unless the column is in quotes.
    List<String> parts =
        Splitter.on('.').limit(2).splitToList(value() + (tokens.accept(".") ? "." + value() : ""));
    if (parts.size() < 2) {
      throw place.error("the index has no column", "write drop index on Family.column");
    }
    Reference name = new Reference(null, place.check(() -> Name.of(parts.get(0))), place);
    ThriftFamily family = schema.findFor("DROP INDEX", ThriftFamily.class, name);
    if (family != null) {
      family.metadata.computeIfPresent(
          parts.get(1),
          (column, entry) ->
              new ThriftFamily.Metadata(column, entry.validator(), /* indexed= */ false));
    }
  }

  private ThriftFamily.Typed type() {
    Place place = tokens.place();
    String text = value();
    if (tokens.at("(")) {
      throw place.error(
          "a type with parameters goes in quotes", "write 'CompositeType(LongType, UTF8Type)'");
    }
    return ThriftFamily.Typed.parse(text, place);
  }

  private String value() {
    if (!tokens.atName()) {
      throw tokens.expected("a value");
    }
    return tokens.next();
  }

  private void skipValue() {
    String closer = tokens.accept("[") ? "]" : tokens.accept("{") ? "}" : null;
    if (closer != null) {
      tokens.skipUntil(closer);
      tokens.expect(closer);
    } else {
      tokens.accept("-");
      tokens.accept(".");
      value();
    }
  }

  private int seconds() {
    Place place = tokens.place();
    Long seconds = tokens.atEnd() ? null : Longs.tryParse(tokens.next());
    if (seconds == null) {
      throw place.error(
          "default_time_to_live must be a whole number of seconds",
          "write 86400 for a day, or 0 for no expiry");
    }
    return place.check(() -> FamilySchema.checkTtl(seconds));
  }
}
