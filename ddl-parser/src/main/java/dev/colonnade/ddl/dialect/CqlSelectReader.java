package dev.colonnade.ddl.dialect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.colonnade.ddl.grammar.CassandraLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.EnumSet;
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

  private static final ImmutableSet<String> AGGREGATES =
      ImmutableSet.of("count", "sum", "avg", "min", "max");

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
    List<Expression> where = new ArrayList<>();
    for (boolean more = tokens.accept("WHERE"); more; more = tokens.accept("AND")) {
      where.addAll(relation());
    }
    List<Identifier> groupBy = tokens.accept("GROUP", "BY") ? tokens.list(this::column) : List.of();
    List<Select.Ordering> orderBy =
        tokens.accept("ORDER", "BY") ? tokens.list(this::ordering) : List.of();
    if (tokens.at("ANN")) {
      throw new NoCounterpart("a search by similarity");
    }
    Select.Limit perRow = tokens.accept("PER", "PARTITION", "LIMIT") ? limit() : null;
    Select.Limit limit = tokens.accept("LIMIT") ? limit() : null;
    boolean allowsFiltering = tokens.accept("ALLOW", "FILTERING");
    Place place = tokens.since(start);
    tokens.accept("BYPASS", "CACHE");
    Set<Name> steady =
        Stream.concat(
                groupBy.stream(),
                where.stream().filter(Syntax.EQUAL::isFormOf).flatMap(Expression::fields))
            .map(Identifier::name)
            .collect(toImmutableSet());
    if ((!groupBy.isEmpty() || selectors.stream().anyMatch(each -> isAggregate(each.value())))
        && selectors.stream().anyMatch(each -> varies(each.value(), steady))) {
      throw new NoCounterpart("the first value of a group");
    }
    return new Select(
        selectors,
        from,
        null,
        List.of(),
        where,
        groupBy.stream().<Expression>map(Expression.FieldValue::new).toList(),
        List.of(),
        orderBy,
        new Select.Limits(perRow, limit, null, List.of()),
        allowsFiltering,
        place);
  }

  private static boolean isAggregate(Expression value) {
    return value instanceof Expression.Invocation call
        && AGGREGATES.contains(call.function().folded());
  }

  private static boolean varies(Expression value, Set<Name> steady) {
    return value instanceof Expression.FieldValue field
        ? !steady.contains(field.field().name())
        : !isAggregate(value) && !(value instanceof Literal);
  }

  private Select.Ordering ordering() {
    CqlOptions.Ordering written = CqlOptions.ordering(tokens);
    return new Select.Ordering(new Expression.FieldValue(written.field()), written.direction());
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
      return new Select.Selector(new Literal.Constant(null, start), null);
    }
  }

  private Select.Selector selector() {
    Place start = tokens.place();
    Expression value;
    if (tokens.accept("*")) {
      value = new Expression.Star(null, start);
    } else if (tokens.accept("COUNT", "(", "*", ")") || tokens.accept("COUNT", "(", "1", ")")) {
      value =
          new Expression.Invocation(
              Name.of("count"),
              false,
              List.of(new Expression.Star(null, start)),
              tokens.since(start));
    } else if (tokens.peek(1).equals("(") && tokens.peek(3).equals(")")) {
      String function = tokens.peek(0);
      if (!AGGREGATES.contains(function) && !Set.of("writetime", "ttl").contains(function)) {
        throw new NoCounterpart(Wording.excerpt(function) + "()");
      }
      tokens.next();
      tokens.expect("(");
      Expression field = new Expression.FieldValue(column());
      tokens.expect(")");
      value =
          new Expression.Invocation(Name.of(function), false, List.of(field), tokens.since(start));
    } else {
      value = new Expression.FieldValue(column());
    }
    return new Select.Selector(value, tokens.accept("AS") ? tokens.name() : null);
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

  private List<Expression> relation() {
    Expression field = new Expression.FieldValue(column());
    Place place = field.place();
    if (tokens.accept("BETWEEN")) {
      Literal low = term();
      tokens.expect("AND");
      return List.of(
          Syntax.AT_LEAST.of(place, field, low), Syntax.AT_MOST.of(place, field, term()));
    } else if (tokens.accept("IS", "NOT", "NULL")) {
      return List.of(Syntax.NOT.of(place, Syntax.IS_NULL.of(place, field)));
    } else if (tokens.accept("IN", "(")) {
      List<Expression> operands = new ArrayList<>(List.of(field));
      operands.addAll(tokens.at(")") ? List.of() : tokens.list(this::term));
      tokens.expect(")");
      return List.of(new Expression.Operation(Syntax.IN, operands, place));
    } else if (tokens.at("CONTAINS") || tokens.at("NOT") || tokens.at(":")) {
      throw new NoCounterpart("the operator " + Ascii.toUpperCase(tokens.peek(0)));
    }
    for (Syntax operator :
        Sets.union(
            EnumSet.range(Syntax.EQUAL, Syntax.AT_LEAST),
            EnumSet.of(Syntax.LIKE, Syntax.IN_PARAMETER))) {
      if (tokens.accept(operator.toString())) {
        return List.of(operator.of(place, field, term()));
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
        : new Literal.Parameter(parameters++, null, start);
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
      return new Literal.Parameter(parameters++, null, tokens.name().place());
    }
    return tokens.accept("?") ? new Literal.Parameter(parameters++, null, place) : null;
  }
}
