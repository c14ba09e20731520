package dev.colonnade.ddl.dialect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlSelect;
import dev.colonnade.cql.Relation;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.cql.Term;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a SELECT of CQL into the nearest of ours, for a design or a diagram. */
final class SelectTranslation {
  private static final Map<Operator, Syntax> OPERATORS =
      Map.of(
          Operator.EQ,
          Syntax.EQUAL,
          Operator.LT,
          Syntax.LESS,
          Operator.LE,
          Syntax.AT_MOST,
          Operator.GT,
          Syntax.GREATER,
          Operator.GE,
          Syntax.AT_LEAST,
          Operator.IN,
          Syntax.IN,
          Operator.IN_MARKER,
          Syntax.IN_PARAMETER,
          Operator.LIKE,
          Syntax.LIKE);

  private final CqlSelect select;
  private final Reference from;
  private final Map<CqlName, Name> fields;
  private final Approximations approximations;
  private int parameters;

  SelectTranslation(CqlSelect select, CqlDefinition from, Approximations approximations) {
    this.select = select;
    this.from = Reference.to(from.qualifiedName(), select.place());
    this.fields = from.fields();
    this.approximations = approximations;
  }

  /** Returns null, and lists the SELECT as passed over, if our language has nothing like it. */
  @Nullable Select translate() {
    Optional<String> lacking = lacking();
    if (lacking.isPresent()) {
      approximations.add(
          select.place(), "passed over SELECT: " + lacking.get() + " has no counterpart here");
      return null;
    }
    List<Select.Selector> selectors =
        select.selectors().isEmpty()
            ? List.of(new Select.Selector(new Expression.Star(null, select.place()), null))
            : select.selectors().stream().map(this::selector).toList();
    return new Select(
        List.of(),
        false,
        selectors,
        new From.Table(from, null),
        select.where().stream().map(this::relation).toList(),
        select.groupBy().stream().map(group -> field(((Term.ColumnName) group).name())).toList(),
        List.of(),
        select.orderBy().stream()
            .map(
                each ->
                    new Select.Ordering(
                        field(each.column()), each.descends() ? Direction.DESC : Direction.ASC))
            .toList(),
        new Select.Limits(
            limit(select.perPartitionLimit()), limit(select.limit()), null, List.of()),
        select.allowsFiltering(),
        select.place());
  }

  private Optional<String> lacking() {
    List<Term> results = Lists.transform(select.selectors(), CqlSelect.Selector::value);
    List<Term> tested =
        Stream.concat(select.where().stream().map(Relation::subject), select.groupBy().stream())
            .toList();
    Set<Term> steady =
        Stream.concat(
                select.where().stream()
                    .filter(each -> each.operator() == Operator.EQ)
                    .map(Relation::subject),
                select.groupBy().stream())
            .collect(toImmutableSet());
    boolean groups = !select.groupBy().isEmpty() || results.stream().anyMatch(Term::isAggregate);
    if (select.isDistinct() || select.isAnn()) {
      return Optional.of(select.isDistinct() ? "DISTINCT" : "a search by similarity");
    } else if (select.where().stream().anyMatch(Relation::isContainment)) {
      return Optional.of("a test inside a collection");
    } else if (!tested.stream().allMatch(Term.ColumnName.class::isInstance)) {
      return Optional.of(
          select.where().stream().anyMatch(Relation::isOnToken)
              ? "token()"
              : "an expression in place of a column");
    } else if (groups
        && (results.isEmpty()
            || results.stream()
                .anyMatch(each -> each instanceof Term.ColumnName && !steady.contains(each)))) {
      return Optional.of("the first value of a group");
    }
    Stream<CqlName> named =
        Stream.concat(
            Stream.concat(results.stream(), tested.stream()).flatMap(Term::columns),
            select.orderBy().stream().map(CqlSelect.Ordering::column));
    return named.allMatch(fields::containsKey)
        ? Optional.empty()
        : Optional.of("a column that is dropped or renamed later");
  }

  /** What is computed from a record does not change how the record is found. */
  private Select.Selector selector(CqlSelect.Selector selector) {
    Term term = selector.value();
    Place place = term.place();
    Identifier alias =
        selector.alias() == null ? null : CqlDefinition.identifierOf(selector.alias());
    if (term instanceof Term.ColumnName column) {
      return new Select.Selector(field(column.name()), alias);
    } else if (term instanceof Term.Call call
        && (call.isAggregate() || Set.of("writetime", "ttl").contains(call.function().stored()))
        && call.parts().get(0).parts().isEmpty()) {
      Expression argument =
          call.parts().get(0) instanceof Term.ColumnName column
              ? field(column.name())
              : new Expression.Star(null, place);
      return new Select.Selector(
          new Expression.Invocation(
              Name.of(call.function().stored()), false, List.of(argument), place),
          alias);
    }
    approximations.add(
        place, Wording.excerpt(term.toString()) + " is not carried: the SELECT is read without it");
    return new Select.Selector(new Literal.Constant(null, place), null);
  }

  private Expression field(CqlName column) {
    return new Expression.FieldValue(
        new Identifier(requireNonNull(fields.get(column)), column.place()));
  }

  private Expression relation(Relation relation) {
    List<Expression> operands = Lists.newArrayList(field(relation.columns().get(0)));
    relation.values().forEach(value -> operands.add(value(value)));
    return new Expression.Operation(
        requireNonNull(OPERATORS.get(relation.operator())), operands, relation.place());
  }

  private Select.@Nullable Limit limit(@Nullable Term limit) {
    return limit == null ? null : new Select.Limit(value(limit), /* withTies= */ false);
  }

  /** What a value is does not change how a query is served, so any that we lack is a parameter. */
  private Literal value(Term term) {
    Place place = term.place();
    if (term instanceof Term.Constant constant) {
      String text = constant.text();
      Literal plain =
          switch (constant.form()) {
            case STRING -> new Literal.Text(text, place);
            case INTEGER -> new Literal.Numeric(text, place);
            case FLOAT -> text.contains(".") ? new Literal.Numeric(text, place) : null;
            case BOOLEAN -> new Literal.Constant(Boolean.valueOf(text), place);
            case UUID -> new Literal.Constant(UUID.fromString(text), place);
            case HEX -> new Literal.Constant(FieldType.named("blob").parse(text), place);
            case DURATION, NULL -> null;
          };
      if (plain != null) {
        return plain;
      }
    }
    if (!(term instanceof Term.Marker)) {
      approximations.add(place, "this value is carried as a parameter");
    }
    return new Literal.Parameter(parameters++, null, place);
  }
}
