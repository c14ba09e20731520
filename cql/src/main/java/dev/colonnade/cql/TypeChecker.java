package dev.colonnade.cql;

import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the types of terms, and refuses those that do not fit where they stand. */
final class TypeChecker {
  private static final CqlType INT = CqlType.of("int");

  final CqlKeyspace keyspace;
  final CqlTable table;

  /** Whether the terms are selectors, which alone may read columns. */
  final boolean selects;

  /** Without this cache, nested calls of overloaded functions would take exponential time. */
  private final IdentityHashMap<Term, @Nullable CqlType> known = new IdentityHashMap<>();

  private TypeChecker(CqlKeyspace keyspace, CqlTable table, boolean selects) {
    this.keyspace = keyspace;
    this.table = table;
    this.selects = selects;
  }

  static TypeChecker ofValues(CqlKeyspace keyspace, CqlTable table) {
    return new TypeChecker(keyspace, table, /* selects= */ false);
  }

  static TypeChecker ofSelectors(CqlKeyspace keyspace, CqlTable table) {
    return new TypeChecker(keyspace, table, /* selects= */ true);
  }

  /**
   * Refuses a term that is not a value of {@code type}. A message calls its target {@code
   * receiver}.
   */
  void check(Term term, CqlType type, String receiver) {
    boolean fits;
    if (term instanceof Term.Constant constant) {
      fits = Constants.fits(constant, type);
    } else if (term instanceof Term.Sequence sequence) {
      fits = checkElements(sequence, type, receiver);
    } else if (term instanceof Term.Entries entries) {
      fits = checkEntries(entries, type, receiver);
    } else {
      CqlType own = term instanceof Term.Arithmetic sum ? arithmetic(sum, type) : typeOf(term);
      fits =
          own == null
              || type.isValueCompatibleWith(own)
              || (type.is("counter") && own.is("bigint"));
    }
    if (!fits) {
      Refusal refusal =
          Refusal.invalid(
              term.place(),
              receiver
                  + " is "
                  + Wording.excerpt(type.toString())
                  + ", and "
                  + Wording.excerpt(term.toString())
                  + " is not",
              "give it " + Constants.formOf(type));
      throw Constants.requoted(term).map(refusal::correctedTo).orElse(refusal);
    }
  }

  boolean fits(Term term, CqlType type) {
    try {
      check(term, type, "it");
      return true;
    } catch (Refusal e) {
      return false;
    }
  }

  private boolean checkElements(Term.Sequence sequence, CqlType type, String receiver) {
    List<Term> parts = sequence.parts();
    if (sequence.kind() == CqlType.Kind.TUPLE) {
      if (type.kind() != CqlType.Kind.TUPLE && parts.size() == 1) {
        check(parts.get(0), type, receiver);
        return true;
      } else if (type.kind() != CqlType.Kind.TUPLE || parts.size() > type.arguments().size()) {
        return false;
      }
      for (int i = 0; i < parts.size(); i++) {
        check(parts.get(i), type.arguments().get(i), "part " + (i + 1) + " of " + receiver);
      }
      return true;
    }
    boolean hasShape =
        switch (type.kind()) {
          case VECTOR -> sequence.kind() == CqlType.Kind.LIST && parts.size() == type.dimension();
          case MAP -> sequence.kind() == CqlType.Kind.SET && parts.isEmpty();
          default -> sequence.kind() == type.kind();
        };
    if (hasShape) {
      checkNoMarker(sequence, type);
      parts.forEach(part -> checkElement(part, type.values(), "an element of " + receiver));
    }
    return hasShape;
  }

  private static void checkNoMarker(Term literal, CqlType type) {
    Optional<Term> marker = literal.all().filter(Term.Marker.class::isInstance).findFirst();
    if (type.isCollection() && marker.isPresent()) {
      throw Refusal.invalid(
          marker.get().place(),
          "a bind marker cannot stand inside a collection",
          "write one marker for the whole collection");
    }
  }

  private boolean checkEntries(Term.Entries entries, CqlType type, String receiver) {
    checkNoMarker(entries, type);
    for (int i = 0; i < entries.keys().size(); i++) {
      Term key = entries.keys().get(i);
      Term value = entries.values().get(i);
      if (type.kind() == CqlType.Kind.MAP) {
        checkElement(key, type.keys(), "a key of " + receiver);
        checkElement(value, type.values(), "a value of " + receiver);
      } else if (type.kind() == CqlType.Kind.USER && key instanceof Term.ColumnName field) {
        check(value, fieldOf(type, field.name()), "the field " + field.name().cited());
      } else {
        return false;
      }
    }
    return true;
  }

  private void checkElement(Term element, CqlType type, String receiver) {
    if (element.isNull()) {
      throw Refusal.invalid(element.place(), "a collection cannot hold a null", "leave it out");
    }
    check(element, type, receiver);
  }

  CqlType fieldOf(CqlType type, CqlName field) {
    if (type.kind() != CqlType.Kind.USER) {
      throw Refusal.invalid(
          field.place(),
          "only a user type has fields, and this is " + type,
          "take out ." + Wording.excerpt(field.toString()));
    }
    CqlType found = keyspace.fieldsOf(type).get(field);
    if (found == null) {
      throw Refusal.unknownName(
          field,
          "the type '" + Wording.excerpt(type.name()) + "' has no field " + field.cited(),
          keyspace.fieldsOf(type).keySet());
    }
    return found;
  }

  /**
   * Checks the keys in square brackets, and returns the type of what they choose in a collection.
   */
  CqlType elementOf(CqlType type, Term.Element element) {
    if (!type.isCollection()) {
      throw Refusal.invalid(
          element.place(),
          "only a collection has elements, and this is " + type,
          "take out the square brackets");
    }
    TypeChecker values = ofValues(keyspace, table);
    for (Term key : element.keys()) {
      values.checkElement(
          key, type.kind() == CqlType.Kind.LIST ? INT : type.keys(), "the key in brackets");
    }
    return element.isSlice() ? type : type.values();
  }

  /** Checks a term, and returns its type; or null if that depends on where it stands. */
  @Nullable CqlType typeOf(Term term) {
    if (!known.containsKey(term)) {
      known.put(term, infer(term));
    }
    return known.get(term);
  }

  private @Nullable CqlType infer(Term term) {
    if (term instanceof Term.Call call) {
      return new NativeFunctions(this, call).resultType();
    } else if (term instanceof Term.Arithmetic sum) {
      return arithmetic(sum, null);
    } else if (term instanceof Term.Typed typed) {
      return typed.converts() ? cast(typed) : hinted(typed);
    } else if (term instanceof Term.Sequence || term instanceof Term.Entries) {
      return literal(term);
    } else if (term instanceof Term.Constant || term instanceof Term.Marker) {
      return null;
    } else if (!selects) {
      Refusal refusal =
          Refusal.invalid(
              term.place(),
              "expected a value, but found the name '" + Wording.excerpt(term.toString()) + "'",
              "text goes in single quotes; a value cannot come from a column");
      throw term instanceof Term.ColumnName word && !table.columns().containsKey(word.name())
          ? refusal.correctedTo(Term.Constant.quote(word.name().spelling()))
          : refusal;
    } else if (term instanceof Term.Member member) {
      CqlType whole = typeOf(member.whole());
      return whole == null ? null : fieldOf(whole, member.field());
    } else if (term instanceof Term.Element element) {
      CqlType whole = typeOf(element.whole());
      if (whole != null && whole.kind() == CqlType.Kind.LIST) {
        throw Refusal.invalid(
            term.place(), "a SELECT cannot pick from a list", "select the whole list");
      }
      return whole == null ? null : elementOf(whole, element);
    }
    return table.column(((Term.ColumnName) term).name()).type();
  }

  private @Nullable CqlType literal(Term term) {
    List<CqlType> types =
        term.parts().stream().flatMap(part -> Stream.ofNullable(typeOf(part))).toList();
    if (!(term instanceof Term.Sequence sequence) || types.isEmpty()) {
      return null;
    } else if (sequence.kind() != CqlType.Kind.TUPLE) {
      return CqlType.of(sequence.kind(), types.subList(0, 1));
    }
    return types.size() < term.parts().size()
        ? null
        : types.size() == 1 ? types.get(0) : CqlType.of(CqlType.Kind.TUPLE, types);
  }

  private CqlType hinted(Term.Typed hint) {
    check(hint.value(), hint.type(), "the type in brackets");
    return hint.type();
  }

  private CqlType cast(Term.Typed cast) {
    CqlType from = typeOf(cast.value());
    CqlType to = cast.type();
    if (from != null && !from.equals(to) && !canCast(from, to)) {
      throw Refusal.invalid(
          cast.place(), from + " cannot be cast to " + to, "convert it in the client");
    }
    return to;
  }

  private static boolean canCast(CqlType from, CqlType to) {
    if (to.is("text", "ascii")) {
      return from.kind() == CqlType.Kind.NATIVE && !from.is("text", "blob", "duration");
    } else if (to.is("date", "timestamp")) {
      return from.is("timeuuid", "timestamp", "date");
    }
    return from.isNumber() && to.isNumber() && !to.is("counter");
  }

  private @Nullable CqlType arithmetic(Term.Arithmetic sum, @Nullable CqlType wanted) {
    List<Term> parts = sum.parts();
    List<@Nullable CqlType> types = new ArrayList<>();
    parts.forEach(part -> types.add(typeOf(part)));
    CqlType first =
        types.get(0) != null
            ? types.get(0)
            : types.stream()
                .filter(Objects::nonNull)
                .filter(type -> !type.is("duration"))
                .findFirst()
                .orElse(wanted);
    if (first == null) {
      return null;
    } else if (first.is("timestamp", "date")
        && parts.size() > 1
        && Set.of("+", "-").containsAll(sum.signs())) {
      checkOperand(parts.get(0), types.get(0), first, first::equals);
      for (int i = 1; i < parts.size(); i++) {
        checkOperand(
            parts.get(i), types.get(i), CqlType.of("duration"), type -> type.is("duration"));
      }
      return first;
    }
    boolean isText =
        first.is("text", "ascii") && parts.size() > 1 && Set.of("+").containsAll(sum.signs());
    CqlType result = first;
    for (int i = 0; i < parts.size(); i++) {
      CqlType own = types.get(i);
      checkOperand(
          parts.get(i),
          own,
          CqlType.of(isText ? "text" : "double"),
          type -> isText ? type.is("text", "ascii") : type.isNumber());
      if (own == null
          && parts.get(i) instanceof Term.Constant constant
          && constant.form() == Term.Constant.Form.FLOAT
          && !Constants.hasFormOf(constant, result)) {
        own = CqlType.of("double");
      }
      if (own != null
          && CqlType.NUMBERS.indexOf(own.name()) > CqlType.NUMBERS.indexOf(result.name())) {
        result = own;
      }
    }
    return isText || result.isNumber() ? result : INT;
  }

  /** An operand with no type of its own must be a value of {@code example}. */
  private void checkOperand(
      Term operand, @Nullable CqlType own, CqlType example, Predicate<CqlType> suits) {
    if (own == null ? !fits(operand, example) : !suits.test(own)) {
      throw Refusal.invalid(
          operand.place(),
          Wording.excerpt(operand.toString()) + " cannot take part in this arithmetic",
          "CQL computes with numbers, joins text with +, and adds a duration to a date or a"
              + " timestamp");
    }
  }
}
