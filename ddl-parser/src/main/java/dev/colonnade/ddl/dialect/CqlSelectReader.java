package dev.colonnade.ddl.dialect;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.grammar.CassandraLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Condition;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.Wording;
import dev.colonnade.values.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one CQL SELECT, if our tree can hold it; otherwise lists it as passed over. */
final class CqlSelectReader {
  /** Abandons a SELECT that is sound CQL. */
  private static final class NoCounterpart extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoCounterpart(String feature) {
      super(feature, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    }
  }

  private final Tokens tokens;
  private final Approximations approximations;
  private int parameters;

  CqlSelectReader(Tokens tokens, Approximations approximations) {
    this.tokens = tokens;
    this.approximations = approximations;
  }

  Optional<Select> read() {
    Place start = tokens.place();
    try {
      return Optional.of(select(start));
    } catch (NoCounterpart e) {
      approximations.add(
          start, "passed over SELECT: " + e.getMessage() + " has no counterpart here");
      // It may have been abandoned inside brackets.
      while (!tokens.atEnd() && !tokens.at("CREATE")) {
        tokens.next();
      }
      return Optional.empty();
    }
  }

  private Select select(Place start) {
    tokens.expect("SELECT");
    if (atModifier("JSON")) {
      approximations.add(
          tokens.place(), "JSON is not carried: the fields are selected as they are");
      tokens.next();
    }
    if (atModifier("DISTINCT")) {
      throw new NoCounterpart("DISTINCT");
    }
    List<Select.Selector> selectors = tokens.list(this::selectorOrStandIn);
    tokens.expect("FROM");
    Reference from = tokens.reference();
    List<Condition> where = new ArrayList<>();
    for (boolean more = tokens.accept("WHERE"); more; more = tokens.accept("AND")) {
      where.addAll(relation());
    }
    List<Identifier> groupBy = tokens.accept("GROUP", "BY") ? tokens.list(this::column) : List.of();
    List<Select.Ordering> orderBy =
        tokens.accept("ORDER", "BY") ? tokens.list(() -> CqlOptions.ordering(tokens)) : List.of();
    if (tokens.at("ANN")) {
      throw new NoCounterpart("a search by similarity");
    }
    Select.Limit perRow = tokens.accept("PER", "PARTITION", "LIMIT") ? limit() : null;
    Select.Limit limit = tokens.accept("LIMIT") ? limit() : null;
    Place place = tokens.since(start);
    if (tokens.accept("ALLOW", "FILTERING")) {
      approximations.add(
          start, "ALLOW FILTERING is not carried: a query is served by a slice, or not at all");
    }
    tokens.accept("BYPASS", "CACHE");
    Select select = new Select(selectors, from, where, groupBy, orderBy, perRow, limit, place);
    if (select.isGrouped() && selectors.stream().anyMatch(each -> variesInAGroup(each, select))) {
      throw new NoCounterpart("the first value of a group");
    }
    return select;
  }

  private static boolean variesInAGroup(Select.Selector selector, Select select) {
    Stream<Identifier> fixed =
        select.where().stream()
            .filter(each -> each.operator() == Condition.Operator.EQUAL)
            .map(Condition::field);
    Identifier field = selector.field();
    return !selector.output().isAggregate()
        && selector.output() != Select.Output.CONSTANT
        && (field == null
            || Stream.concat(fixed, select.groupBy().stream())
                .noneMatch(each -> each.name().equals(field.name())));
  }

  /** JSON and DISTINCT can also be the names of columns. */
  private boolean atModifier(String word) {
    return tokens.at(word) && !Set.of(",", "from", "as").contains(tokens.peek(1));
  }

  /** What is computed from a record does not change how the record is found. */
  private Select.Selector selectorOrStandIn() {
    Place start = tokens.place();
    int mark = tokens.mark();
    try {
      return selector();
    } catch (NoCounterpart e) {
      tokens.backTo(mark);
      tokens.skipUntil(",", "FROM");
      approximations.add(
          start, e.getMessage() + " is not carried: the SELECT is checked without it");
      return new Select.Selector(
          Select.Output.CONSTANT,
          null,
          new Literal.Constant(null, start),
          null,
          tokens.since(start));
    }
  }

  private Select.Selector selector() {
    Place start = tokens.place();
    Select.Output output = Select.Output.FIELD;
    Identifier field = null;
    if (tokens.accept("*")) {
      output = Select.Output.EVERY_FIELD;
    } else if (tokens.accept("COUNT", "(", "*", ")") || tokens.accept("COUNT", "(", "1", ")")) {
      output = Select.Output.COUNT;
    } else if (tokens.peek(1).equals("(") && tokens.peek(3).equals(")")) {
      output = function(tokens.peek(0));
      tokens.next();
      tokens.expect("(");
      field = column();
      tokens.expect(")");
    } else {
      field = column();
    }
    Identifier alias = tokens.accept("AS") ? tokens.name() : null;
    return new Select.Selector(output, field, null, alias, tokens.since(start));
  }

  private static Select.Output function(String name) {
    return Select.Output.function(name)
        .filter(each -> each != Select.Output.RANK)
        .orElseThrow(() -> new NoCounterpart(Wording.excerpt(name) + "()"));
  }

  /** Reads the name of a column, where CQL takes an expression too. */
  private Identifier column() {
    if (tokens.at("FROM") || tokens.atEnd()) {
      throw tokens.expected("a column");
    } else if (tokens.atName() && tokens.peek(1).equals("(")) {
      throw new NoCounterpart(Wording.excerpt(tokens.peek(0)) + "()");
    } else if (!tokens.atName()
        || Set.of(".", "[", "+", "-", "*", "/", "%").contains(tokens.peek(1))) {
      throw new NoCounterpart("an expression in place of a column");
    }
    return tokens.name();
  }

  private List<Condition> relation() {
    Identifier field = column();
    if (tokens.accept("BETWEEN")) {
      Literal low = term();
      tokens.expect("AND");
      return List.of(
          new Condition(field, Condition.Operator.AT_LEAST, List.of(low)),
          new Condition(field, Condition.Operator.AT_MOST, List.of(term())));
    } else if (tokens.accept("IS", "NOT", "NULL")) {
      return List.of(new Condition(field, Condition.Operator.IS_NOT_NULL, List.of()));
    } else if (tokens.accept("IN", "(")) {
      List<Literal> values = tokens.at(")") ? List.of() : tokens.list(this::term);
      tokens.expect(")");
      return List.of(new Condition(field, Condition.Operator.IN, values));
    } else if (tokens.at("CONTAINS") || tokens.at("NOT") || tokens.at(":")) {
      throw new NoCounterpart("the operator " + Ascii.toUpperCase(tokens.peek(0)));
    }
    for (Condition.Operator operator : Condition.Operator.values()) {
      if (tokens.accept(operator.toString())) {
        return List.of(new Condition(field, operator, List.of(term())));
      }
    }
    throw tokens.expected("an operator such as =, < or IN");
  }

  private Select.Limit limit() {
    return new Select.Limit(term(), /* withTies= */ false);
  }

  /** What a value is does not change how a query is served, so any that we lack is a parameter. */
  private Literal term() {
    Place start = tokens.place();
    Literal simple = tokens.peek(1).equals("(") ? null : simpleTerm(start);
    if (simple != null && !tokens.at("+") && !tokens.at("-")) {
      return simple;
    } else if (simple == null && tokens.atEnd()) {
      throw tokens.expected("a value");
    }
    tokens.skipUntil("AND", ",", ")", "GROUP", "ORDER", "PER", "LIMIT", "ALLOW");
    approximations.add(start, "this value is carried as a parameter");
    return simple instanceof Literal.Parameter
        ? simple
        : new Literal.Parameter(parameters++, start);
  }

  private @Nullable Literal simpleTerm(Place place) {
    if (tokens.is(CassandraLexer.NUMBER)) {
      return new Literal.Numeric(tokens.next(), place);
    } else if (tokens.is(CassandraLexer.STRING)) {
      return new Literal.Text(tokens.next(), place);
    } else if (tokens.is(CassandraLexer.UUID)) {
      return new Literal.Constant(UUID.fromString(tokens.next()), place);
    } else if (tokens.is(CassandraLexer.HEX)) {
      return new Literal.Constant(
          place.check(() -> FieldType.named("blob").parse(tokens.next())), place);
    } else if (tokens.at("TRUE") || tokens.at("FALSE")) {
      return new Literal.Constant(Boolean.valueOf(tokens.next()), place);
    } else if (tokens.accept(":")) {
      return new Literal.Parameter(parameters++, tokens.name().place());
    }
    return tokens.accept("?") ? new Literal.Parameter(parameters++, place) : null;
  }
}
