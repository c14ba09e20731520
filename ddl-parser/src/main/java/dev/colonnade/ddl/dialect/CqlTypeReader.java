package dev.colonnade.ddl.dialect;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.grammar.CassandraLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.errors.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.List;
import java.util.Set;

/** Reads the type of a CQL column. */
final class CqlTypeReader {
  private static final String ELEMENTS = "the types of its elements are not checked";

  /** The types that our vocabulary has under the same name. */
  private static final Set<String> EXACT =
      ImmutableSet.of(
          "text",
          "varchar",
          "ascii",
          "bigint",
          "int",
          "smallint",
          "tinyint",
          "varint",
          "decimal",
          "double",
          "float",
          "boolean",
          "blob",
          "timestamp",
          "date",
          "uuid",
          "timeuuid",
          "duration");

  private final Tokens tokens;
  private final Set<Name> userTypes;

  /** {@code userTypes} are those that have been created, and may grow. */
  CqlTypeReader(Tokens tokens, Set<Name> userTypes) {
    this.tokens = tokens;
    this.userTypes = userTypes;
  }

  ForeignType read() {
    return read(0);
  }

  private ForeignType read(int depth) {
    Place place = tokens.place();
    if (depth > Values.MAX_DEPTH) {
      throw MarshalType.tooDeep(place);
    } else if (tokens.is(CassandraLexer.STRING)) {
      return MarshalType.parse(tokens.next(), place).asValue();
    } else if (!tokens.atName() || tokens.at("PRIMARY", "KEY")) {
      throw tokens.expected(
          "a type", "write one after the column's name, such as text, int or timestamp");
    }
    String word = tokens.peek(0);
    if (tokens.peek(1).equals("<")) {
      return parameterized(word, depth);
    }
    Reference name = tokens.reference();
    return switch (name.keyspace() == null ? word : "") {
      case "counter" -> ForeignType.counter(word);
      case "inet", "time" -> ForeignType.exact(word);
      case "list", "set", "map", "tuple", "vector", "frozen" ->
          throw tokens.expected("'<'", "give the types in it, as in map<text, int>");
      default ->
          name.keyspace() == null && EXACT.contains(word)
              ? ForeignType.exact(word)
              : userType(name, depth);
    };
  }

  private ForeignType parameterized(String word, int depth) {
    List<String> known = List.of("frozen", "list", "set", "map", "tuple", "vector");
    if (!known.contains(word)) {
      throw tokens.expected("a collection", Wording.suggest(word, known));
    }
    tokens.next();
    tokens.expect("<");
    ForeignType first = read(depth + 1);
    List<ForeignType> types = Lists.newArrayList(first);
    List<String> arguments = Lists.newArrayList(first.written());
    while (tokens.accept(",")) {
      if (tokens.is(CassandraLexer.NUMBER)) {
        arguments.add(tokens.next());
      } else {
        types.add(read(depth + 1));
        arguments.add(Iterables.getLast(types).written());
      }
    }
    tokens.expect(">");
    String written = word + "<" + String.join(", ", arguments) + ">";
    return switch (word) {
      case "frozen" -> new ForeignType(written, first.nearest(), first.loss());
      case "vector" ->
          ForeignType.near(written, "array", "its length and elements are not checked");
      case "tuple" -> ForeignType.near(written, "array", ELEMENTS);
      default -> collection(word, types, written);
    };
  }

  /** A set, like the keys of a map, can have a type only if that has an order. */
  private static ForeignType collection(String form, List<ForeignType> types, String written) {
    if (!form.equals("list") && !types.get(0).nearest().isOrdered()) {
      return form.equals("map")
          ? ForeignType.near(written, "map", ELEMENTS)
          : ForeignType.near(
              written, "array", "its elements are not checked, sorted or kept distinct");
    }
    List<String> names = Lists.transform(types, each -> each.nearest().name());
    return new ForeignType(
        written,
        FieldType.named(form + "<" + Wording.list(names) + ">"),
        types.stream().allMatch(each -> each.loss() == null) ? null : ELEMENTS);
  }

  /** A type that is not known may be created by a file that was not given, or be a slip. */
  private ForeignType userType(Reference name, int depth) {
    String written = name.name().toString();
    if (userTypes.contains(name.name())) {
      return ForeignType.near(written, "map", "the fields of a user type are not checked");
    }
    boolean isOurs = FieldType.names().stream().anyMatch(written::equalsIgnoreCase);
    if (depth == 0
        && name.keyspace() == null
        && (isOurs || Wording.closest(written, EXACT).isPresent())) {
      throw name.place()
          .error(
              "CQL has no type named '" + written + "'",
              Wording.suggest(written, EXACT)
                  + "\nif it is a user type, first give the file that creates it");
    }
    return ForeignType.near(written, "map", "no earlier statement creates this user type");
  }
}
