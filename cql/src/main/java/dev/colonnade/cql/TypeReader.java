package dev.colonnade.cql;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.colonnade.cql.grammar.CqlParser.TypeArgumentContext;
import dev.colonnade.cql.grammar.CqlParser.TypeContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a type, and holds it to the rules of what may be inside what. */
record TypeReader(TermReader reader, CqlKeyspace keyspace, ErrorCollector errors) {
  /** The names of types in SQL and Java, each with the one that CQL has. */
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "string",
          "text",
          "char",
          "text",
          "integer",
          "int",
          "long",
          "bigint",
          "bool",
          "boolean",
          "datetime",
          "timestamp",
          "bytes",
          "blob",
          "numeric",
          "decimal",
          "number",
          "decimal");

  CqlType read(TypeContext context) {
    return read(context, /* isFrozen= */ false);
  }

  private CqlType read(TypeContext context, boolean isFrozen) {
    if (context.STRING() != null) {
      CqlType type =
          new ClassTypes(reader.place(context), errors)
              .read(TermReader.unquote(context.STRING().getText()));
      return isFrozen ? type.freeze() : type;
    }
    String word =
        Ascii.toLowerCase((context.SET() != null ? context.SET() : context.reference()).getText());
    CqlType type =
        switch (word) {
          case "frozen" -> frozen(context);
          case "list" -> collection(CqlType.Kind.LIST, context, isFrozen);
          case "set" -> collection(CqlType.Kind.SET, context, isFrozen);
          case "map" -> collection(CqlType.Kind.MAP, context, isFrozen);
          case "tuple" ->
              CqlType.of(
                  CqlType.Kind.TUPLE,
                  elements(
                      context,
                      Math.max(1, context.typeArgument().size()),
                      "tuple<int, text>",
                      /* isFrozen= */ true));
          case "vector" -> vector(context);
          default -> named(context, word);
        };
    return isFrozen ? type.freeze() : type;
  }

  private CqlType frozen(TypeContext context) {
    CqlType inner = elements(context, 1, "frozen<list<int>>", /* isFrozen= */ true).get(0);
    if (inner.kind() == CqlType.Kind.NATIVE) {
      errors.raise(
          rewritten(
              reader.place(context),
              "only a collection, a tuple or a user type can be frozen",
              inner));
    }
    return inner;
  }

  private CqlType collection(CqlType.Kind kind, TypeContext context, boolean isFrozen) {
    boolean isMap = kind == CqlType.Kind.MAP;
    List<CqlType> elements =
        elements(
            context,
            isMap ? 2 : 1,
            isMap ? "map<text, int>" : Ascii.toLowerCase(kind.name()) + "<text>",
            isFrozen);
    CqlType type = CqlType.of(kind, elements);
    if (elements.stream().anyMatch(CqlType::isMultiCell)) {
      errors.raise(
          rewritten(
              reader.place(context),
              "a collection or user type inside a collection must be frozen",
              type));
    } else if (kind != CqlType.Kind.LIST && type.keys().is("duration")) {
      errors.raise(
          reader.place(context),
          "a " + type.name() + " is sorted, and durations have no order",
          "use a list, or a number of seconds");
    }
    return type;
  }

  private CqlType vector(TypeContext context) {
    List<TypeArgumentContext> arguments = context.typeArgument();
    Integer dimension =
        arguments.size() == 2 && arguments.get(0).type() != null
            ? Ints.tryParse(arguments.get(1).getText())
            : null;
    if (dimension == null || dimension < 1) {
      throw Refusal.invalid(
          reader.place(context),
          "a vector takes a type, and a length of 1 or more",
          "write it like vector<float, 384>");
    }
    return new CqlType(
        CqlType.Kind.VECTOR,
        "vector",
        List.of(read(arguments.get(0).type(), /* isFrozen= */ true)),
        dimension,
        false);
  }

  private List<CqlType> elements(TypeContext context, int count, String example, boolean isFrozen) {
    List<TypeArgumentContext> arguments = context.typeArgument();
    if (arguments.size() != count || arguments.stream().anyMatch(each -> each.type() == null)) {
      throw Refusal.invalid(
          reader.place(context),
          "this type takes " + Wording.count(count, "type") + " in angle brackets",
          "write it like " + example);
    }
    List<CqlType> elements = arguments.stream().map(each -> read(each.type(), isFrozen)).toList();
    if (elements.stream().anyMatch(each -> each.is("counter"))) {
      errors.raise(
          reader.place(context),
          "a counter cannot be inside another type",
          "make each counter a row, with its key as a clustering column");
    }
    return elements;
  }

  private CqlType named(TypeContext context, String word) {
    Place place = reader.place(context);
    if (context.LT() != null) {
      throw Refusal.invalid(
          place,
          "'" + Wording.excerpt(word) + "' takes no types",
          Wording.suggest(word, List.of("frozen", "list", "set", "map", "tuple", "vector")));
    } else if (CqlType.NATIVE_NAMES.contains(word)) {
      return CqlType.of(word);
    } else if (word.equals("empty") && !keyspace.types.containsKey(word)) {
      errors.raise(rewritten(place, "no type is named 'empty'", ClassTypes.EMPTY));
      return ClassTypes.EMPTY;
    }
    CqlReference written = reader.reference(context.reference());
    CqlName name = written.name();
    if (written.keyspace() != null && !written.keyspace().equals(keyspace.name)) {
      errors.raise(
          place,
          "a user type serves only in its own keyspace",
          "create " + name.cited() + " in " + keyspace.name.cited() + " too");
    } else if (!keyspace.types.containsKey(name.stored())) {
      String problem = "no type is named " + name.cited();
      Optional<String> meant =
          Optional.ofNullable(SYNONYMS.get(word))
              .or(
                  () ->
                      Wording.closest(
                          word, Sets.union(keyspace.types.keySet(), CqlType.NATIVE_NAMES)));
      if (meant.isPresent()) {
        throw Refusal.invalid(
                place, problem, "did you mean '" + Wording.excerpt(meant.get()) + "'?")
            .correctedTo(CqlName.quote(meant.get()));
      }
      errors.raise(place, problem, "if it is a user type, first give the file that creates it");
    }
    return new CqlType(CqlType.Kind.USER, name.stored(), List.of(), 0, false);
  }

  /** Returns whether a type that has been read makes a clustering column descend by itself. */
  static boolean descends(TypeContext context) {
    return context.STRING() != null
        && ClassTypes.descends(TermReader.unquote(context.STRING().getText()));
  }

  /** Refuses the type that is written at a place, where {@code right} belongs. */
  static Refusal rewritten(Place place, String problem, CqlType right) {
    return Refusal.invalid(place, problem, "write " + right).correctedTo(right);
  }
}
