package dev.colonnade.cql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges one INSERT, UPDATE or DELETE. */
final class WriteRules {
  private static final int LONGEST_TTL = 630_720_000;

  private final CqlWrite write;
  private final CqlTable table;
  private final TypeChecker typeChecker;

  private WriteRules(CqlWrite write, CqlKeyspace keyspace) {
    this.write = write;
    this.table = write.table();
    this.typeChecker = TypeChecker.ofValues(keyspace, table);
  }

  static void judge(CqlWrite write, CqlKeyspace keyspace) {
    new WriteRules(write, keyspace).judge();
  }

  private void judge() {
    checkWritable(table, write.place());
    if (table.hasCounters()) {
      checkCounterWrite();
    }
    for (int i = 0; i < write.changes().size(); i++) {
      checkChange(write.changes().get(i), write.changes().subList(0, i));
    }
    write.conditions().forEach(this::checkCondition);
    checkWhere(new Restrictions(write.where(), typeChecker));
    checkTtl(write.ttl());
    checkTimestamp(write.timestamp(), write.isConditional());
  }

  static void checkWritable(CqlTable table, Place place) {
    if (table.view() != null) {
      throw Refusal.invalid(
          place,
          table.name().cited() + " is a materialized view, which only the server writes",
          "write to " + table.view().base().cited());
    }
  }

  private void checkCounterWrite() {
    if (write.verb() == CqlWrite.Verb.INSERT) {
      throw Refusal.invalid(
          write.place(),
          "a table of counters takes no INSERT",
          "add to a counter with UPDATE … SET n = n + 1, which creates the row");
    } else if (write.isConditional() || write.ttl() != null || write.timestamp() != null) {
      throw Refusal.invalid(
          write.place(), "a table of counters takes no IF, TTL or TIMESTAMP", "take it out");
    }
  }

  private void checkChange(CqlWrite.Change change, List<CqlWrite.Change> earlier) {
    Term target = change.target();
    CqlType type = typeOf(target);
    Column column = table.column(change.column());
    String name = column.name().cited();
    if (column.isKey()) {
      throw Refusal.invalid(
          target.place(),
          name + " is in the primary key, which cannot change",
          "delete the row, and insert another");
    } else if (!(target instanceof Term.ColumnName) && !column.type().isMultiCell()) {
      throw Refusal.invalid(
          target.place(),
          name + " is frozen, so it is written only as a whole",
          "set the whole value");
    }
    Term value = change.value();
    if (value == null) {
      return;
    } else if (earlier.stream()
        .anyMatch(
            other ->
                other.column().equals(column.name())
                    && (replaces(other)
                        || replaces(change)
                        || (target instanceof Term.Member
                            && other.target().toString().equals(target.toString()))))) {
      throw Refusal.invalid(target.place(), name + " is set twice", "keep one");
    } else if (change.action() != CqlWrite.Action.SET) {
      typeChecker.check(value, operandOf(change, column), "the change to " + name);
    } else if (type.is("counter")) {
      throw Refusal.invalid(
          target.place(),
          "a counter cannot be set, only added to",
          "write " + column + " = " + column + " + ?");
    } else {
      checkNotInSet(target, column);
      typeChecker.check(
          value,
          type,
          target instanceof Term.ColumnName ? name : Wording.excerpt(target.toString()));
    }
  }

  private static boolean replaces(CqlWrite.Change change) {
    return change.action() == CqlWrite.Action.SET && change.target() instanceof Term.ColumnName;
  }

  private static void checkNotInSet(Term target, Column column) {
    if (target instanceof Term.Element && column.type().kind() == CqlType.Kind.SET) {
      throw Refusal.invalid(
          target.place(),
          "the elements of a set have no keys",
          "change a set with + and -, and test it with CONTAINS");
    }
  }

  /** Returns the type of what is added to a column, or taken from it. */
  private CqlType operandOf(CqlWrite.Change change, Column column) {
    CqlType type = column.type();
    String described = column.name().cited() + " is " + Wording.excerpt(type.toString());
    if (change.action() == CqlWrite.Action.PREPEND && type.kind() != CqlType.Kind.LIST) {
      throw Refusal.invalid(
          change.target().place(),
          "only a list can be added to at its front, and " + described,
          "put the column first, as in c = c + ?");
    } else if (type.isCollection() && type.isMultiCell()) {
      return type.kind() == CqlType.Kind.MAP && change.action() == CqlWrite.Action.REMOVE
          ? CqlType.of(CqlType.Kind.SET, List.of(type.keys()))
          : type;
    }
    // A condition makes the server read the row, and then it can add to any number or text.
    boolean canAdd =
        write.isConditional()
            && change.action() == CqlWrite.Action.ADD
            && (type.isNumber() || type.is("text", "ascii"));
    if (!type.is("counter") && !canAdd) {
      throw Refusal.invalid(
          change.target().place(),
          "only a counter, or a collection that is not frozen, changes with + or -; " + described,
          "read the value, and set the new one with an IF");
    } else if (requireNonNull(change.value()).isNull()) {
      throw Refusal.invalid(change.target().place(), "a null cannot be added", "give a number");
    }
    return type;
  }

  /** Returns the type of a column, or of one element or field of it. */
  private CqlType typeOf(Term target) {
    if (target instanceof Term.ColumnName column) {
      return table.column(column.name()).type();
    } else if (target instanceof Term.Member member && member.whole() instanceof Term.ColumnName) {
      return typeChecker.fieldOf(typeOf(member.whole()), member.field());
    } else if (target instanceof Term.Element element
        && element.whole() instanceof Term.ColumnName
        && !element.isSlice()) {
      return typeChecker.elementOf(typeOf(element.whole()), element);
    }
    throw Refusal.invalid(
        target.place(),
        "expected a column, or one element or field of it",
        "write c, c[key] or c.field");
  }

  private void checkCondition(Relation condition) {
    CqlType type = typeOf(condition.subject());
    Column column = table.column(condition.columns().get(0));
    Operator operator = condition.operator();
    checkNotInSet(condition.subject(), column);
    if (column.isKey()) {
      throw Refusal.invalid(
          condition.place(),
          "an IF cannot test " + column.name().cited() + ", which is in the primary key",
          "test it in WHERE, and write IF EXISTS");
    } else if (operator == Operator.LIKE || operator == Operator.IS_NOT_NULL) {
      throw Refusal.invalid(
          condition.place(),
          "an IF cannot test with " + operator,
          "use =, !=, <, >, IN or CONTAINS");
    }
    Restriction.checkOrdered(condition, type, typeChecker);
    boolean looksInside = operator == Operator.CONTAINS || operator == Operator.CONTAINS_KEY;
    CqlType tested =
        looksInside
            ? Restriction.containedType(condition, type, column.name().cited() + " is " + type)
            : type;
    for (Term value : condition.values()) {
      if (value.isNull() && (looksInside || operator.isBound())) {
        throw Refusal.invalid(
            value.place(), "a null cannot be tested with " + operator, "use = or !=");
      }
      typeChecker.check(value, tested, Wording.excerpt(condition.subject().toString()));
    }
  }

  /** Returns how a message names this kind of statement. */
  private String verb() {
    return write.verb() == CqlWrite.Verb.DELETE ? "a DELETE" : "an " + write.verb();
  }

  private void checkNoSearch(Restrictions where) {
    Optional<Restriction> search =
        Stream.concat(
                Stream.ofNullable(where.namesPartitions() ? null : where.token),
                where
                    .all()
                    .filter(
                        each ->
                            where.others.contains(each)
                                || each.isContainment()
                                || each.first().operator() == Operator.LIKE))
            .findFirst();
    if (search.isPresent()) {
      throw Refusal.invalid(
          search.get().place(),
          verb() + " finds its rows by their primary key, and cannot search",
          "SELECT the keys first; to guard the write, test other columns with IF");
    }
  }

  private void checkWhere(Restrictions where) {
    checkNoSearch(where);
    require(where, table.partitionKey(), verb() + " needs the whole partition key");
    List<CqlTable.Role> touched =
        Stream.concat(
                write.changes().stream().map(CqlWrite.Change::column),
                write.conditions().stream().map(each -> each.columns().get(0)))
            .map(name -> table.column(name).role())
            .toList();
    boolean touchesRow = touched.contains(CqlTable.Role.REGULAR);
    boolean deletesRows = write.verb() == CqlWrite.Verb.DELETE && write.changes().isEmpty();
    boolean isOnlyStatic = !touched.isEmpty() && !touchesRow && !deletesRows;
    if (isOnlyStatic && !where.clustering.isEmpty() && write.verb() != CqlWrite.Verb.INSERT) {
      throw Refusal.invalid(
          where.clustering.get(0).place(),
          "it touches only static columns, which belong to no row, so it cannot test "
              + where.clustering.get(0).cited(),
          "take out that test");
    } else if (write.verb() == CqlWrite.Verb.DELETE) {
      Optional<Restriction> stray = where.outsideSlice();
      if (stray.isPresent()) {
        throw Refusal.invalid(
            stray.get().place(),
            where.whyOutsideSlice(stray.get()),
            "a DELETE takes = on the first clustering columns, and then at most one range");
      } else if (touchesRow) {
        require(
            where,
            table.clustering(),
            "a DELETE that names or tests a column needs the whole primary key");
      } else if (write.isConditional() && !isOnlyStatic) {
        require(where, table.clustering(), "a DELETE with an IF needs the whole primary key");
      }
    } else if (where.clustering.isEmpty() ? !isOnlyStatic : !table.isCompact()) {
      require(where, table.clustering(), verb() + " needs the whole primary key");
    }
    if (write.isConditional()) {
      checkOneRow(write);
    }
  }

  private void require(Restrictions where, List<Column> columns, String rule) {
    List<Column> missing = where.unfixed(columns);
    if (missing.isEmpty()) {
      return;
    }
    String cited = Restrictions.cite(missing);
    if (write.verb() == CqlWrite.Verb.INSERT) {
      throw Refusal.invalid(
              write.place(),
              rule + ", and has no value for " + cited,
              "give a value for each column of the primary key")
          .with(addingValues(missing));
    }
    String tests = missing.stream().map(column -> " AND " + column + " = ?").collect(joining());
    throw Refusal.invalid(
            write.place(),
            rule + ", and has no = or IN on " + cited,
            "test each column of that key with = or IN")
        .with(Correction.insertingAfter(Iterables.getLast(write.where()).place(), tests));
  }

  /** New markers go last, so that those which the application binds keep their positions. */
  private Correction addingValues(List<Column> columns) {
    Stream<Term> names =
        Stream.concat(
            write.where().stream().map(Relation::subject),
            write.changes().stream().map(CqlWrite.Change::target));
    Stream<Term> values =
        Stream.concat(
            write.where().stream().flatMap(each -> each.values().stream()),
            write.changes().stream().flatMap(each -> Stream.ofNullable(each.value())));
    return Correction.insertingAfter(lastOf(names), ", " + Wording.list(columns))
        .and(Correction.insertingAfter(lastOf(values), ", ?".repeat(columns.size())));
  }

  private Place lastOf(Stream<Term> terms) {
    return terms.map(Term::place).max(Comparator.comparingInt(Place::end)).orElse(write.place());
  }

  static void checkOneRow(CqlWrite write) {
    for (Relation relation : write.where()) {
      if (relation.operator() == Operator.IN) {
        throw Refusal.invalid(
            relation.place(),
            "a conditional write cannot name several keys with IN",
            "send one statement for each");
      }
    }
  }

  private static void checkTtl(@Nullable Term ttl) {
    if (ttl != null && !(ttl instanceof Term.Marker) && !isTtl(Ints.tryParse(ttl.toString()))) {
      throw Refusal.invalid(
          ttl.place(),
          "a TTL is a whole number of seconds, from 0 to 630,720,000",
          "write 86400 for a day, or 0 for no expiry");
    }
  }

  static boolean isTtl(@Nullable Integer seconds) {
    return seconds != null && seconds >= 0 && seconds <= LONGEST_TTL;
  }

  static void checkTimestamp(@Nullable Term timestamp, boolean isConditional) {
    if (timestamp == null) {
      return;
    } else if (!(timestamp instanceof Term.Marker)
        && Longs.tryParse(timestamp.toString()) == null) {
      throw Refusal.invalid(
          timestamp.place(),
          "a TIMESTAMP is a whole number",
          "give microseconds since 1970, or a bind marker");
    } else if (isConditional) {
      throw Refusal.invalid(
          timestamp.place(),
          "a conditional write takes its timestamp from the server",
          "take out TIMESTAMP");
    }
  }
}
