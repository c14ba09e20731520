package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT, once. */
final class SelectBinder {
  private final Select select;
  private final Scope scope;
  private final Namespace names = new Namespace();
  private final Binder binder = new Binder(names);
  private final FromItem from;
  private final Joins joins;
  private final List<Select.Selector> selectors;
  private final Map<Aggregate, Aggregate> aggregates = new LinkedHashMap<>();
  private final Map<Ranking.Measure, Integer> ranks = new EnumMap<>(Ranking.Measure.class);

  SelectBinder(Select select, FamilySchema named, FamilySchema family, Scope scope) {
    this.select = select;
    this.scope = scope;
    this.from =
        names.add(
            requireNonNullElse(
                select.alias(), new Identifier(select.from().name(), select.from().place())),
            named,
            family,
            field -> true);
    this.joins = new Joins(binder, select.joins(), scope);
    this.selectors =
        select.selectors().stream()
            .flatMap(
                each ->
                    each.value() instanceof Expression.Star star
                        ? names
                            .expand(star)
                            .map(
                                field ->
                                    new Select.Selector(new Expression.FieldValue(field), null))
                        : Stream.of(each))
            .toList();
  }

  /** A clause that sees single records. */
  private class OfRecords implements Clause {
    private final String name;

    OfRecords(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public Expr rank(Expression.RankCall call) {
      Ranking.Measure measure =
          Ranking.Measure.valueOf(Ascii.toUpperCase(call.function().folded()));
      if (call.view() != null) {
        return Ranks.inView(measure, call.view(), names.items(), scope.schema());
      } else if (!name.equals("SELECT")) {
        throw call.place()
            .error(
                measure + "() is a place among the results, so it cannot be in " + name,
                "write " + measure + "(view)");
      }
      int position = nextPosition();
      return new Expr.Column(ranks.computeIfAbsent(measure, unused -> position), Types.of(measure));
    }
  }

  /** A clause that sees groups, if there are any. */
  private final class OfResults extends OfRecords {
    OfResults(String name) {
      super(name);
    }

    @Override
    public boolean makesIds() {
      return name().equals("SELECT");
    }

    @Override
    public Optional<Expression> aliased(Name name) {
      return name().equals("SELECT")
          ? Optional.empty()
          : withAlias(new Identifier(name, select.place()));
    }

    @Override
    public Expr aggregate(Expression.Invocation call) {
      Aggregate made =
          binder.within(
              new OfRecords("an aggregate"),
              () -> new Functions(binder, call).aggregate(nextPosition()));
      return aggregates.computeIfAbsent(made.at(0), unused -> made).result();
    }
  }

  private int nextPosition() {
    return names.width() + aggregates.size() + ranks.size();
  }

  BoundSelect bind() {
    List<Expr> where = new ArrayList<>(binder.conditions(new OfRecords("WHERE"), select.where()));
    where.addAll(joins.filters());
    // A view that is read by its own name lacks the records with a null in its key or name.
    from.named().identityNames().stream()
        .filter(field -> from.family().field(field).nullable())
        .map(from::column)
        .map(Expr::isNotNull)
        .forEach(where::add);
    // An expression is bound where it is first met, so the clauses that allow least come first.
    List<Expr> keys =
        binder.within(
            new OfRecords("GROUP BY"),
            () ->
                select.groupBy().stream()
                    .map(each -> binder.bind(selected(each, true)))
                    .distinct()
                    .toList());
    binder.within(
        new OfResults("SELECT"),
        () ->
            selectors.stream()
                .filter(each -> !hasBareRank(each.value()))
                .map(this::output)
                .toList());
    List<Expr> having = binder.conditions(new OfResults("HAVING"), select.having());
    List<Expr> around = binder.conditions(new OfResults("EACH SIDE OF"), select.limits().around());
    List<SortKey> order =
        binder.within(
            new OfResults("ORDER BY"), () -> select.orderBy().stream().map(this::sortKey).toList());
    List<BoundSelect.Output> outputs = binder.within(new OfResults("SELECT"), this::outputs);
    Select.Limits limits = select.limits();
    BoundSelect.Counts counts =
        new BoundSelect.Counts(
            count(limits.perRow()), count(limits.total()), count(limits.offset(), "an offset"));
    Dependencies sources = new Dependencies(List.copyOf(names.items()), joins.lookups());
    Function<@Nullable Grouping, BoundSelect> with =
        grouping ->
            new BoundSelect(
                select,
                outputs,
                sources,
                where,
                grouping,
                having,
                order,
                row(),
                around,
                counts,
                ranks,
                binder.inputs(),
                binder.written());
    BoundSelect records = with.apply(null);
    if (keys.isEmpty() && aggregates.isEmpty()) {
      if (!having.isEmpty()) {
        throw select
            .having()
            .get(0)
            .place()
            .error("HAVING tests groups, and this SELECT has none", "test records with WHERE");
      }
      return records;
    }
    checkGrouped(records, keys);
    List<Expr.Column> kept =
        Stream.concat(records.afterGroups(), keys.stream())
            .flatMap(Expr::parts)
            .flatMap(
                each ->
                    each instanceof Expr.Column column && column.position() < names.width()
                        ? Stream.of(column)
                        : Stream.empty())
            .distinct()
            .toList();
    return with.apply(
        new Grouping(SortKey.ascending(keys), List.copyOf(aggregates.values()), kept));
  }

  private static boolean hasBareRank(Expression expression) {
    return expression
        .parts()
        .anyMatch(each -> each instanceof Expression.RankCall call && call.view() == null);
  }

  /** Fields of one name in several families are told apart by their headings too. */
  private List<BoundSelect.Output> outputs() {
    List<BoundSelect.Output> outputs = new ArrayList<>();
    Map<Name, Expr> headed = new HashMap<>();
    for (Select.Selector selector : selectors) {
      BoundSelect.Output output = output(selector);
      if (!headed.computeIfAbsent(output.heading(), unused -> output.value()).equals(output.value())
          && selector.alias() == null
          && selector.value() instanceof Expression.FieldValue value) {
        outputs.add(
            new BoundSelect.Output(
                Name.abridged(names.ownerOf(value.field()).name() + "." + output.heading()),
                output.value()));
      } else {
        outputs.add(output);
      }
    }
    return outputs;
  }

  private BoundSelect.Output output(Select.Selector selector) {
    Expression value = selector.value();
    Expr bound = binder.bind(value, value instanceof Literal ? Types.ANY : null);
    if (selector.alias() != null) {
      return new BoundSelect.Output(selector.alias().name(), bound);
    }
    Expression declared =
        value.withFields(
            field ->
                new Identifier(
                    names.ownerOf(field).named().field(field.name()).name(), field.place()));
    return new BoundSelect.Output(
        declared instanceof Expression.FieldValue field
            ? field.field().name()
            : Name.abridged(
                value instanceof Literal
                    ? Wording.excerpt(Printer.print(value))
                    : Wording.visible(Printer.print(declared))),
        bound);
  }

  private SortKey sortKey(Select.Ordering ordering) {
    Expression value = selected(ordering.value(), false);
    return new SortKey(Functions.checkOrdered(value, binder.bind(value)), ordering.direction());
  }

  /** In GROUP BY and ORDER BY, a number or a name alone can stand for an item after SELECT. */
  private Expression selected(Expression expression, boolean fieldsFirst) {
    if (expression instanceof Literal literal) {
      Integer number =
          literal instanceof Literal.Numeric numeric ? Ints.tryParse(numeric.text()) : null;
      if (number == null || number < 1 || number > selectors.size()) {
        throw expression
            .place()
            .error(
                "this is the same for every record",
                "name a field, or give the number of an item after SELECT, from 1 to "
                    + selectors.size());
      }
      return selectors.get(number - 1).value();
    } else if (expression instanceof Expression.FieldValue value
        && value.field().qualifier() == null
        && !(fieldsFirst && names.knows(value.field().name()))) {
      return withAlias(value.field()).orElse(expression);
    }
    return expression;
  }

  private Optional<Expression> withAlias(Identifier name) {
    List<Select.Selector> found =
        select.selectors().stream()
            .filter(each -> each.alias() != null && each.alias().name().equals(name.name()))
            .toList();
    if (found.size() > 1) {
      throw requireNonNull(found.get(1).alias())
          .place()
          .error("'" + name + "' is given twice by AS, and used further on", "rename one");
    }
    return found.stream().map(Select.Selector::value).findFirst();
  }

  private List<SortKey> row() {
    List<SortKey> row = new ArrayList<>();
    FamilySchema named = from.named();
    Bucket bucket = named.bucket();
    if (select.limits().perRow() != null) {
      named
          .key()
          .forEach(field -> row.add(new SortKey(from.column(field.name()), field.direction())));
      if (bucket != null) {
        row.add(
            new SortKey(
                from.periodOf(bucket),
                named.identity().get(named.indexOf(bucket.field())).direction()));
      }
    }
    return row;
  }

  private Expr count(Select.@Nullable Limit limit) {
    return count(limit == null ? null : limit.count(), "a limit");
  }

  private Expr count(@Nullable Literal written, String what) {
    return written == null
        ? new Expr.Constant(0L, Types.BIGINT)
        : binder.literal(
            written, Types.BIGINT, (given, literals) -> literals.readCount(given, 0, what));
  }

  private void checkGrouped(BoundSelect query, List<Expr> keys) {
    Set<Expr> known = new HashSet<>(keys);
    aggregates.values().forEach(each -> known.add(each.result()));
    ranks.forEach((measure, position) -> known.add(new Expr.Column(position, Types.of(measure))));
    for (FromItem item : names.items()) {
      query.where().stream()
          .flatMap(each -> FieldTest.of(each, item, Expr::isInvariant).stream())
          .filter(test -> test.form() == FieldTest.Form.EQUAL)
          .forEach(test -> known.add(item.column(test.field())));
    }
    query
        .afterGroups()
        .flatMap(each -> query.sources().firstLoose(known, each, /* bySpelling= */ false).stream())
        .findFirst()
        .ifPresent(
            loose -> {
              Expression written = binder.written().get(loose);
              if (written == null) {
                throw select
                    .place()
                    .error(
                        "a group can have records of several rows, since "
                            + query.describe(loose)
                            + " can differ within it",
                        "add that to GROUP BY, or take out PER ROW LIMIT");
              }
              throw written
                  .place()
                  .error(
                      query.describe(loose) + " can differ within a group",
                      "add it to GROUP BY, or put it in min(…) or max(…)");
            });
  }
}
