package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.ViewBinder;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT in two halves: what a view can compute beforehand, and what is left to read that view.
 * Together they have the same answer, and the second has the same parameters in the same order.
 *
 * <p>The view gets the JOINs, the UNNESTs, the groups or DISTINCT, and the conditions that are the
 * same in every run. A value that each run tests for equality becomes one more key of GROUP BY.
 */
public final class Precomputation {
  private final BoundSelect query;
  private final Outline outline;
  private final Select select;
  private final List<Expression> filters = new ArrayList<>();
  private final List<Expression> tests = new ArrayList<>();
  private final List<Expression> groupFilters = new ArrayList<>();
  private final List<Expression> groupTests = new ArrayList<>();
  private final Map<Object, Expression> keys = new LinkedHashMap<>();

  /**
   * A total has a result even if no record passes a test, and then the view has no entry. So the
   * one entry that there may be is summed up again.
   */
  private final boolean isOneGroup;

  private Precomputation(BoundSelect query, Outline outline) {
    this.query = query;
    this.outline = outline;
    this.select = query.select();
    Rel.Group grouping = outline.group();
    // With no parameter, the values that it asks for stand for others that it will be asked for.
    boolean hasParameters = select.where().stream().anyMatch(Precomputation::varies);
    for (Expression condition : select.where()) {
      Expression tested = subqueriesOf(condition).findAny().isEmpty() ? testedBy(condition) : null;
      boolean isEquality = tested != null && Syntax.EQUAL.isFormOf(condition);
      boolean isTest = varies(condition) || (isEquality && !hasParameters);
      (isTest ? tests : filters).add(condition);
      if (grouping != null && isTest && isEquality) {
        keys.put(keyOf(requireNonNull(tested)), tested);
      }
    }
    this.isOneGroup = grouping != null && grouping.keys().isEmpty() && !tests.isEmpty();
    outline.groupKeys().forEach(key -> keys.put(keyOf(key), withoutAliases(textOf(key))));
    select
        .having()
        .forEach(
            each ->
                (varies(withoutAliases(each)) || isOneGroup ? groupTests : groupFilters).add(each));
  }

  /** Splits a SELECT, unless no view could keep its first half with all the results. */
  public static Optional<Precomputation> of(BoundSelect query, Schema schema) {
    Outline outline = Outline.of(query).orElse(null);
    if (outline == null || Planner.adviceOnBlindSource(query).isPresent()) {
      return Optional.empty();
    }
    Precomputation split = new Precomputation(query, outline);
    try {
      return split.isSound(new Scope(schema, null)) ? Optional.of(split) : Optional.empty();
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }

  private boolean isSound(Scope scope) {
    boolean readsRecords =
        query.ranksInViews().findAny().isPresent()
            || select.expressions().flatMap(Expression::parts).anyMatch(Precomputation::isOfCell);
    // The second half would mention such a parameter twice.
    boolean repeatsParameter =
        order().anyMatch(each -> varies(withoutAliases(each)))
            || select.having().stream()
                .flatMap(Expression::fields)
                .map(this::aliased)
                .anyMatch(each -> each != null && varies(each));
    // Nor could it read the records that a subquery is about, or a field that has no name.
    boolean needsSource =
        tests.stream().flatMap(Precomputation::subqueriesOf).findAny().isPresent()
            || query.outputs().stream()
                .anyMatch(each -> textOf(each.value()) instanceof Expression.Star)
            || (query.chain().isEmpty() && Planner.ranksOne(query));
    if (readsRecords
        || needsSource
        || repeatsParameter
        || (outline.group() != null && !tests.stream().allMatch(this::isOfKeys))) {
      return false;
    }
    ViewFields fields = new ViewFields();
    QualifiedName name = query.from().family().name();
    Select reading = reading(fields, name);
    // Each half throws if it makes no sense.
    Select definition = definition(fields);
    Computation computation =
        requireNonNull(ViewBinder.bind(name, null, definition, scope).computation());
    return tablesOf(BoundSelect.of(definition, scope)).equals(tablesOf(query))
        && BoundSelect.of(reading, computation.results(), scope).chain().isPresent();
  }

  private static List<QualifiedName> tablesOf(BoundSelect select) {
    return select.tree().items().map(item -> item.named().name()).toList();
  }

  private static Stream<Select> subqueriesOf(Expression expression) {
    return expression
        .parts()
        .filter(Expression.Subquery.class::isInstance)
        .flatMap(each -> ((Expression.Subquery) each).select().selects());
  }

  /** Returns how many of the things after FROM have a field of this name. */
  private long ownersOf(Name field) {
    return outline.tables().stream().filter(item -> item.named().has(field)).count()
        + requireNonNull(select.source())
            .parts()
            .filter(
                part ->
                    part instanceof From.Unnest unnest
                        && Stream.concat(
                                Stream.ofNullable(unnest.alias()), unnest.fields().stream())
                            .anyMatch(each -> each.name().equals(field)))
            .count();
  }

  private static boolean isOfCell(Expression part) {
    return part instanceof Expression.Invocation call
        && Set.of("ttl", "writetime").contains(call.function().folded());
  }

  private boolean isOfKeys(Expression test) {
    return test.replacing(
            part -> keys.containsKey(keyOf(part)) ? new Literal.Constant(null, part.place()) : null)
        .fields()
        .findAny()
        .isEmpty();
  }

  /** Returns the one side of a condition that reads the record, if the others are given. */
  private static @Nullable Expression testedBy(Expression condition) {
    List<Expression> sides =
        condition.operands().stream()
            .filter(
                each ->
                    each.parts()
                        .anyMatch(
                            part -> part instanceof Expression.FieldValue || part.isAggregate()))
            .toList();
    boolean isLogic =
        Stream.of(Syntax.AND, Syntax.OR, Syntax.NOT).anyMatch(form -> form.isFormOf(condition));
    return sides.size() == 1
            && !isLogic
            && !varies(sides.get(0))
            && !Syntax.TUPLE.isFormOf(sides.get(0))
        ? sides.get(0)
        : null;
  }

  /** Returns whether an expression may differ from one run to the next. */
  public static boolean varies(Expression expression) {
    return Stream.concat(
            Stream.of(expression), subqueriesOf(expression).flatMap(Select::expressions))
        .flatMap(Expression::parts)
        .anyMatch(
            part ->
                part instanceof Literal.Parameter
                    || part instanceof Literal.Call
                    || (part instanceof Literal.Sequence list
                        && list.elements().stream().anyMatch(Precomputation::varies))
                    || (part instanceof Literal.Mapping map
                        && map.keysAndValues().stream().anyMatch(Precomputation::varies)));
  }

  private Expression textOf(Expr expr) {
    return query.spelling().of(expr);
  }

  /** Returns the values of ORDER BY, each in place of its number or its alias. */
  private Stream<Expression> order() {
    return orderKeys().map(key -> textOf(key.expr()));
  }

  private Stream<SortKey> orderKeys() {
    return select.orderBy().isEmpty() ? Stream.of() : outline.order().directed().stream();
  }

  private Expression withoutAliases(Expression expression) {
    return expression.replacing(
        part -> part instanceof Expression.FieldValue value ? aliased(value.field()) : null);
  }

  private @Nullable Expression aliased(Identifier name) {
    return name.qualifier() != null || ownersOf(name.name()) > 0
        ? null
        : select.selectors().stream()
            .filter(each -> each.alias() != null && each.alias().name().equals(name.name()))
            .map(Select.Selector::value)
            .findFirst()
            .orElse(null);
  }

  /** Returns what a part of the text computes, which is the same however it is written. */
  private Object keyOf(Expression text) {
    return query.spelling().meaningOf(text).map(this::keyOf).orElse(text);
  }

  /** An aggregate stands for itself, as its position differs from one SELECT to another. */
  private Object keyOf(Expr value) {
    Map<Expr, Expr> aggregates = new HashMap<>();
    Stream.ofNullable(outline.group())
        .flatMap(group -> group.aggregates().stream())
        .forEach(
            each ->
                aggregates.put(each.result(), new Expr.Constant(each.at(0), each.result().type())));
    return value.replacing(part -> part instanceof Expr.Column ? aggregates.get(part) : null);
  }

  /** Returns a value that is equal for the SELECTs that can share one view. */
  public Object sharedBy() {
    return List.of(
        Dependencies.of(outline.rows()),
        select.joins().stream()
            .map(join -> Lists.transform(join.using(), Identifier::name))
            .toList(),
        select.joins().stream().flatMap(join -> join.on().stream()).map(this::keyOf).toList(),
        filters.stream().map(this::keyOf).toList(),
        groupFilters.stream().map(this::keyOf).toList(),
        outline.group() != null,
        keys.keySet(),
        select.selects().skip(1).map(Printer::print).toList());
  }

  /** Returns whether the view would do anything but sort and filter. */
  boolean computes() {
    return outline.group() != null
        || !select.readsOneTable()
        || sortedBy().anyMatch(each -> !(each instanceof Expression.FieldValue));
  }

  private Stream<Expression> sortedBy() {
    return Stream.concat(
        Stream.concat(tests.stream(), groupTests.stream())
            .flatMap(each -> Stream.ofNullable(testedBy(each))),
        order());
  }

  /** Returns the first half, once {@link #reading} has put its fields among {@code fields}. */
  public Select definition(ViewFields fields) {
    return new Select(
            List.of(),
            select.distinct(),
            fields.selectors(),
            select.source(),
            filters,
            select.distinct() ? List.of() : List.copyOf(keys.values()),
            groupFilters.stream().map(this::withoutAliases).toList(),
            List.of(),
            Select.Limits.NONE,
            false,
            select.place())
        .withTables(this::qualified);
  }

  private Reference qualified(Reference table) {
    return tablesOf(query).stream()
        .filter(name -> table.keyspace() == null && name.name().equals(table.name()))
        .findFirst()
        .map(name -> Reference.to(name, table.place()))
        .orElse(table);
  }

  /** Returns whether the view would keep groups. */
  public boolean groups() {
    return outline.group() != null;
  }

  /** Adds what tells the joined rows apart: the identity of each table that is not looked up. */
  private void addIdentities(ViewFields fields) {
    Dependencies dependencies = Dependencies.of(outline.rows());
    for (FromItem item : outline.tables()) {
      if (dependencies.joins().stream().noneMatch(lookup -> lookup.offset() == item.offset())) {
        item.family().identityNames().stream()
            .map(FamilySchema::originalOf)
            .filter(field -> !HiddenNames.contains(field.toString()))
            .forEach(field -> add(item.column(field), textOf(item, field), fields));
      }
    }
  }

  private Expression textOf(FromItem item, Name field) {
    // After USING, the name alone means the field of the first table, unless that can be missing.
    boolean isMerged =
        item.equals(query.from())
            && select.joins().stream()
                .noneMatch(
                    join ->
                        join.kind() == From.Join.Kind.RIGHT || join.kind() == From.Join.Kind.FULL)
            && select.joins().stream()
                .flatMap(join -> join.using().stream())
                .anyMatch(each -> each.name().equals(field));
    return new Expression.FieldValue(
        new Identifier(
            ownersOf(field) > 1 && !isMerged ? item.name() : null, field, select.place()));
  }

  /** Returns the second half, and adds to {@code fields} what that reads of the view. */
  public Select reading(ViewFields fields, QualifiedName view) {
    Place place = select.place();
    keys.forEach((key, value) -> add(key, value, fields));
    if (outline.group() == null) {
      addIdentities(fields);
    }
    if (!isOneGroup) {
      sortedBy().forEach(each -> add(keyOf(each), each, fields));
    }
    UnaryOperator<Expression> read = each -> each.replacing(part -> fieldFor(part, fields));
    List<Select.Selector> selectors =
        query.outputs().stream()
            .map(output -> Printer.headed(read.apply(textOf(output.value())), output.heading()))
            .toList();
    // ORDER BY takes a name for that of a heading first.
    List<Expression> order = order().map(read).toList();
    Identifier alias =
        order.stream().anyMatch(each -> isHidden(each, selectors))
            ? new Identifier(Name.of("v"), place)
            : null;
    Select.Limits limits = select.limits();
    return new Select(
        List.of(),
        false,
        selectors,
        new From.Table(Reference.to(view, select.from().place()), alias),
        Stream.concat(tests.stream(), isOneGroup ? Stream.of() : groupTests.stream())
            .map(read)
            .toList(),
        List.of(),
        isOneGroup ? groupTests.stream().map(read).toList() : List.of(),
        Streams.zip(
                order.stream(),
                orderKeys(),
                (value, key) ->
                    new Select.Ordering(
                        alias == null
                            ? value
                            : value.withFields(
                                field -> new Identifier(alias.name(), field.name(), place)),
                        key.direction(),
                        key.nullsFirst()))
            .toList(),
        new Select.Limits(
            limits.perRow(),
            limits.total(),
            limits.offset(),
            limits.around().stream().map(read).toList()),
        false,
        place);
  }

  private static boolean isHidden(Expression value, List<Select.Selector> selectors) {
    return value instanceof Expression.FieldValue plain
        && selectors.stream()
            .anyMatch(
                each -> each.alias() != null && each.alias().name().equals(plain.field().name()));
  }

  @CanIgnoreReturnValue
  private Name add(Object key, Expression value, ViewFields fields) {
    Name given =
        select.selectors().stream()
            .filter(each -> each.alias() != null && keyOf(each.value()).equals(key))
            .map(each -> requireNonNull(each.alias()).name())
            .findFirst()
            .orElse(null);
    return fields.add(key, withoutAliases(value), given);
  }

  private @Nullable Expression fieldFor(Expression part, ViewFields fields) {
    Place place = part.place();
    Expression aliased =
        part instanceof Expression.FieldValue value ? aliased(value.field()) : null;
    if (aliased != null) {
      return aliased.replacing(each -> fieldFor(each, fields));
    }
    Name name =
        part instanceof Expression.FieldValue || part.isAggregate() || part.isSubquery()
            ? add(keyOf(part), part, fields)
            : fields
                .find(keyOf(part))
                .filter(unused -> !isOneGroup || keys.containsKey(keyOf(part)))
                .orElse(null);
    if (name == null) {
      return null;
    }
    Expression field = new Expression.FieldValue(new Identifier(name, place));
    if (!isOneGroup || !part.isAggregate()) {
      return field;
    }
    Expression only = new Expression.Invocation(Name.of("max"), false, List.of(field), place);
    return ((Expression.Invocation) part).function().equals(Name.of("count"))
        ? new Expression.Invocation(
            Name.of("coalesce"), false, List.of(only, new Literal.Numeric("0", place)), place)
        : only;
  }
}
