package dev.colonnade.cql;

import com.google.common.collect.Lists;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The relations of a WHERE that begin at one column, which must agree with each other. */
record Restriction(List<Column> columns, List<Relation> relations) {
  /** Returns one relation as a restriction, once its columns and values have been checked. */
  static Restriction of(Relation relation, TypeChecker typeChecker) {
    CqlTable table = typeChecker.table;
    Term subject = relation.subject();
    if (relation.operator() == Operator.NE) {
      throw Refusal.invalid(
          relation.place(),
          "a WHERE cannot test with !=",
          "name the values that you want with IN, or filter in the client");
    } else if (subject instanceof Term.Call call && call.function().stored().equals("token")) {
      checkToken(relation, typeChecker);
      return new Restriction(table.partitionKey(), List.of(relation));
    } else if (subject instanceof Term.Sequence tuple
        && tuple.kind() == CqlType.Kind.TUPLE
        && tuple.parts().stream().allMatch(Term.ColumnName.class::isInstance)) {
      return ofTuple(relation, typeChecker);
    }
    Term whole = subject instanceof Term.Element element ? element.whole() : subject;
    if (!(whole instanceof Term.ColumnName name)) {
      throw Refusal.invalid(
          subject.place(),
          "a WHERE can test only a column, an entry of a map, or token()",
          "store what you search by in a column of its own");
    }
    Column column = table.column(name.name());
    if (relation.operator() != Operator.IS_NOT_NULL) {
      checkValues(
          relation, testedType(relation, column, typeChecker), column.name().cited(), typeChecker);
    }
    return new Restriction(List.of(column), List.of(relation));
  }

  private static void checkToken(Relation relation, TypeChecker typeChecker) {
    List<CqlName> key = Lists.transform(typeChecker.table.partitionKey(), Column::name);
    if (!relation.columns().equals(key)
        || !(relation.operator() == Operator.EQ || relation.operator().isBound())) {
      throw Refusal.invalid(
          relation.place(),
          "token() takes the whole partition key, in order, and is tested with =, < or >",
          "write token(" + Wording.list(key) + ") > ?");
    }
    checkValues(relation, CqlType.of("bigint"), "a token", typeChecker);
  }

  private static Restriction ofTuple(Relation relation, TypeChecker typeChecker) {
    List<Column> columns = relation.columns().stream().map(typeChecker.table::column).toList();
    List<Column> clustering = typeChecker.table.clustering();
    Operator operator = relation.operator();
    if (Collections.indexOfSubList(clustering, columns) < 0
        || !(operator == Operator.EQ || operator.isBound() || operator.isIn())) {
      throw Refusal.invalid(
          relation.place(),
          "a tuple in WHERE takes neighbouring clustering columns, in their order, and is tested"
              + " with =, <, > or IN",
          clustering.isEmpty()
              ? "test each column by itself"
              : "the clustering columns are (" + Wording.list(clustering) + ")");
    }
    for (Term value : relation.values()) {
      if (value instanceof Term.Sequence tuple
          && tuple.kind() == CqlType.Kind.TUPLE
          && tuple.parts().size() == columns.size()) {
        for (int i = 0; i < columns.size(); i++) {
          checkValue(
              tuple.parts().get(i),
              columns.get(i).type(),
              columns.get(i).name().cited(),
              typeChecker);
        }
      } else if (!(value instanceof Term.Marker)) {
        throw Refusal.invalid(
            value.place(),
            "expected a tuple of " + Wording.count(columns.size(), "value"),
            "give one for each column, in brackets");
      }
    }
    return new Restriction(columns, List.of(relation));
  }

  /** Returns the type of what a column is compared with. */
  private static CqlType testedType(Relation relation, Column column, TypeChecker typeChecker) {
    CqlType type = column.type();
    String described = column.name().cited() + " is " + Wording.excerpt(type.toString());
    if (relation.subject() instanceof Term.Element element) {
      if (type.kind() != CqlType.Kind.MAP
          || type.frozen()
          || element.isSlice()
          || relation.operator() != Operator.EQ) {
        throw Refusal.invalid(
            relation.place(),
            "only an entry of a map that is not frozen can be tested, and only with =; "
                + described,
            "test a collection with CONTAINS");
      }
      return typeChecker.elementOf(type, element);
    } else if (relation.isContainment() && type.isCollection() && column.descends()) {
      throw Refusal.invalid(
          relation.place(),
          "Cassandra cannot test a clustering column with "
              + relation.operator()
              + " if its order is DESC",
          "filter in the client, or declare " + column.name().cited() + " ASC");
    } else if (relation.isContainment()) {
      return containedType(relation, type, described);
    } else if (type.isMultiCell()) {
      throw Refusal.invalid(
          relation.place(),
          described + ", which is not frozen, so it cannot be compared as a whole",
          type.isCollection() ? "test it with CONTAINS" : "declare it as " + type.freeze());
    }
    checkOrdered(relation, type, typeChecker);
    return type;
  }

  static CqlType containedType(Relation relation, CqlType type, String described) {
    boolean isKey = relation.operator() == Operator.CONTAINS_KEY;
    if (isKey ? type.kind() != CqlType.Kind.MAP : !type.isCollection()) {
      throw Refusal.invalid(
          relation.place(),
          relation.operator()
              + " needs "
              + (isKey ? "a map" : "a collection")
              + ", and "
              + described,
          type.isCollection() ? "test it with CONTAINS" : "test it with =");
    }
    return isKey ? type.keys() : type.values();
  }

  static void checkOrdered(Relation relation, CqlType type, TypeChecker typeChecker) {
    if (relation.operator().isBound() && typeChecker.keyspace.holdsDuration(type)) {
      throw Refusal.invalid(
          relation.place(),
          "durations have no order, so they cannot be tested with " + relation.operator(),
          "store a number of seconds");
    }
  }

  private static void checkValues(
      Relation relation, CqlType type, String receiver, TypeChecker typeChecker) {
    String called = relation.isContainment() ? "what is in " + receiver : receiver;
    relation.values().forEach(value -> checkValue(value, type, called, typeChecker));
  }

  private static void checkValue(
      Term value, CqlType type, String receiver, TypeChecker typeChecker) {
    if (value.isNull()) {
      throw Refusal.invalid(
          value.place(), "a row cannot be found by a null", "give " + receiver + " a value");
    }
    typeChecker.check(value, type, receiver);
  }

  Relation first() {
    return relations.get(0);
  }

  Place place() {
    return first().place();
  }

  String cited() {
    return columns.get(0).name().cited();
  }

  boolean isEquality() {
    return first().operator() == Operator.EQ && !isContainment();
  }

  boolean isIn() {
    return first().operator().isIn();
  }

  boolean isRange() {
    return first().operator().isBound();
  }

  boolean isContainment() {
    return first().isContainment();
  }

  boolean isOnTuple() {
    return relations.stream().anyMatch(relation -> relation.subject() instanceof Term.Sequence);
  }

  /** Returns this and a later restriction that shares a column with it. */
  Restriction and(Restriction later) {
    boolean isOtherBound =
        isRange()
            && later.isRange()
            && relations.size() == 1
            && columns.get(0).equals(later.columns.get(0))
            && first().operator().isLowerBound() != later.first().operator().isLowerBound();
    if (!isOtherBound && !(isContainment() && later.isContainment())) {
      throw Refusal.invalid(
          later.place(),
          later.cited() + " is tested twice",
          "a column takes one = or IN, or one lower and one upper bound");
    }
    return new Restriction(
        columns.size() >= later.columns.size() ? columns : later.columns,
        Stream.concat(relations.stream(), later.relations.stream()).toList());
  }

  /** Returns whether an index can find rows by any part of this. */
  boolean canUse(Index index) {
    return columns.stream().anyMatch(column -> canUse(index, column));
  }

  /** Returns whether indexes that work together leave nothing of this to be filtered. */
  boolean isAnsweredBy(List<Index> group) {
    boolean needsIntersection = isContainment() && relations.size() > 1;
    return columns.stream()
        .allMatch(
            column ->
                group.stream()
                    .anyMatch(
                        index -> canUse(index, column) && (index.isSai() || !needsIntersection)));
  }

  private boolean canUse(Index index, Column column) {
    return index.targets().stream()
        .filter(target -> target.column().equals(column.name()))
        .anyMatch(
            target ->
                relations.stream()
                    .anyMatch(relation -> supports(index, target.part(), column.type(), relation)));
  }

  private static boolean supports(
      Index index, CqlTable.Target.Part part, CqlType type, Relation relation) {
    Operator operator = relation.operator();
    return switch (part) {
      case KEYS -> operator == Operator.CONTAINS_KEY;
      case VALUES -> operator == Operator.CONTAINS;
      case ENTRIES -> relation.subject() instanceof Term.Element;
      case FULL -> operator == Operator.EQ;
      case PLAIN ->
          operator == Operator.EQ
              || (Index.SASI.equals(index.using())
                  && (operator.isBound() || operator == Operator.LIKE))
              || (index.isSai()
                  && operator.isBound()
                  && type.kind() == CqlType.Kind.NATIVE
                  && !type.is("text", "ascii", "boolean", "uuid"));
    };
  }
}
