package dev.colonnade.cql;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A keyspace, as the statements so far have left it. */
final class CqlKeyspace {
  final CqlName name;
  final Map<String, Term> options = new LinkedHashMap<>();

  /** The fields of each user type, under its stored name. */
  final Map<String, Map<CqlName, CqlType>> types = new LinkedHashMap<>();

  /** The tables and the views. */
  final Map<CqlName, CqlTable> tables = new LinkedHashMap<>();

  /** The names of the user's functions and aggregates, of which no more is known. */
  final Set<String> functions = new HashSet<>();

  /** Whether a statement creates it. Otherwise it is taken to have been made elsewhere. */
  boolean isDeclared;

  /** Whether it stands for the keyspace of the connection, which no statement names. */
  boolean isAnonymous;

  CqlKeyspace(CqlName name) {
    this.name = name;
  }

  CqlKeyspace named(CqlName other) {
    CqlKeyspace copy = new CqlKeyspace(other);
    copy.options.putAll(options);
    copy.types.putAll(types);
    copy.functions.addAll(functions);
    copy.isDeclared = isDeclared;
    tables.values().forEach(table -> copy.put(table.in(other)));
    return copy;
  }

  boolean isEmpty() {
    return tables.isEmpty() && types.isEmpty() && functions.isEmpty();
  }

  void put(CqlTable table) {
    tables.put(table.name(), table);
  }

  List<CqlTable> viewsOf(CqlTable base) {
    return tables.values().stream().filter(each -> each.isViewOf(base)).toList();
  }

  Optional<CqlTable> tableWithIndex(CqlName index) {
    return tables.values().stream()
        .filter(table -> table.indexes().stream().anyMatch(each -> each.name().equals(index)))
        .findFirst();
  }

  Map<CqlName, CqlType> fieldsOf(CqlType userType) {
    return types.getOrDefault(userType.name(), Map.of());
  }

  /** Returns whether a type, or any that is inside it however deep, passes a test. */
  boolean holds(CqlType type, Predicate<CqlType> test) {
    Set<CqlType> seen = new HashSet<>();
    Deque<CqlType> pending = new ArrayDeque<>(List.of(type));
    while (!pending.isEmpty()) {
      CqlType next = pending.pop();
      if (test.test(next)) {
        return true;
      } else if (seen.add(next)) {
        pending.addAll(
            next.kind() == CqlType.Kind.USER ? fieldsOf(next).values() : next.arguments());
      }
    }
    return false;
  }

  /** A type that holds a duration has no order. */
  boolean holdsDuration(CqlType type) {
    return holds(type, each -> each.is("duration"));
  }

  boolean holdsUserType(CqlType type, String userType) {
    return holds(type, each -> each.kind() == CqlType.Kind.USER && each.name().equals(userType));
  }
}
