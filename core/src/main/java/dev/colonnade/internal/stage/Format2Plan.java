package dev.colonnade.internal.stage;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the plan of a view as format 2 stored it: its lookups, filters, values and groups, in
 * lists. The stages that it gives keep the very tables that such a view has. It serves for one
 * plan.
 */
final class Format2Plan {
  private final List<Computation.Source> sources;

  /** Those in which the records of the sources are found. */
  private final List<FamilySchema> tables;

  private final FamilySchema results;
  private final List<Stage.Input> inputs = new ArrayList<>();

  /** For each position of a row as it was, with no markers, the number of its source. */
  private final List<Integer> owners = new ArrayList<>();

  private record Join(List<Expr> identity, @Nullable Expr condition, boolean isOuter) {}

  Format2Plan(List<Computation.Source> sources, Schema schema, FamilySchema results) {
    this.sources = sources;
    this.tables =
        sources.stream()
            .map(
                each ->
                    each.identity().equals(schema.familyOf(each.name()).identityNames())
                        ? schema.familyOf(each.name())
                        : schema.schemaOf(each.name()))
            .toList();
    this.results = results;
    for (int i = 0; i < sources.size(); i++) {
      owners.addAll(Collections.nCopies(sources.get(i).fields().size(), i));
    }
  }

  Stages decode(Bytes plan) {
    ExprFormat.Reader in = new ExprFormat.Reader(RowCodec.decodeAll(plan.toByteArray()).iterator());
    List<Join> joins = new ArrayList<>(List.of(new Join(List.of(), null, false)));
    joins.addAll(in.list(() -> new Join(moved(in.exprs()), in.optional(), in.flag())));
    List<Expr> filters = moved(in.exprs());
    joins.forEach(join -> add(join, filters));
    List<Expr> values = moved(in.exprs());
    int identitySize = results.identity().size();
    if (in.number() == 0) {
      return new Stages(
          List.of(), List.of(new Stage(inputs, values, identitySize, null, Stage.RESULTS)));
    }
    GroupPlan groups =
        new GroupPlan(
            in.number(), in.list(in::aggregate), in.exprs(), in.exprs(), /* isTotal= */ false);
    if (inputs.size() == 1) {
      return new Stages(
          List.of(), List.of(new Stage(inputs, values, identitySize, groups, Stage.RESULTS)));
    }
    // A row whose group has a null in its identity was not kept.
    Stage.Input last = inputs.remove(inputs.size() - 1);
    List<Expr> kept =
        Stream.concat(
                last.filters().stream(), values.stream().limit(identitySize).map(Expr::isNotNull))
            .toList();
    inputs.add(
        new Stage.Input(
            last.feed(),
            last.offset(),
            last.marker(),
            last.kind(),
            false,
            last.on(),
            kept,
            last.link()));
    List<Expr> fields =
        Lists.asList(
            new Expr.Column(inputs.get(0).marker(), KeyFunctions.BYTES),
            values.toArray(Expr[]::new));
    KeyField record = new KeyField(Name.of("record"), KeyFunctions.BYTES, Direction.ASC);
    return new Stages(
        List.of(new Stages.Target("joined rows", List.of(record), 1)),
        List.of(
            new Stage(inputs, fields, 1, null, 0),
            StageWriter.reading(
                new Stage.FromTable(0), fields, values, identitySize, groups, Stage.RESULTS)));
  }

  private List<Expr> moved(List<Expr> exprs) {
    return exprs.stream()
        .map(
            expr ->
                expr.replacing(
                    part ->
                        part instanceof Expr.Column column
                            ? new Expr.Column(
                                column.position() + owners.get(column.position()), column.type())
                            : null))
        .toList();
  }

  private void add(Join join, List<Expr> filters) {
    int number = inputs.size();
    int offset = owners.indexOf(number) + number;
    int marker = offset + sources.get(number).fields().size();
    List<Expr> key = columns(number, sources.get(number).identity());
    inputs.add(
        new Stage.Input(
            new Stage.FromSource(number),
            offset,
            marker,
            join.isOuter() ? JoinKind.LEFT : JoinKind.INNER,
            /* fans= */ false,
            Stream.concat(
                    Streams.zip(
                        key.stream(),
                        join.identity().stream(),
                        (own, given) -> Exprs.compare(own, ComparisonOperator.EQUAL, given)),
                    moved(Stream.ofNullable(join.condition()).toList()).stream())
                .toList(),
            filters.stream()
                .filter(
                    each -> Range.closed(offset, marker).contains(each.positions().max().orElse(0)))
                .toList(),
            number == 0 ? null : linkOf(key, join.identity())));
  }

  private List<Expr> columns(int source, List<Name> names) {
    List<Field> fields = sources.get(source).fields();
    return names.stream()
        .map(name -> Iterables.indexOf(fields, each -> each.name().equals(name)))
        .<Expr>map(i -> new Expr.Column(owners.indexOf(source) + source + i, fields.get(i).type()))
        .toList();
  }

  /** The child decides the most of the key. It had an index, unless those fields lead its own. */
  private Stage.Link linkOf(List<Expr> key, List<Expr> given) {
    int child =
        IntStream.range(0, inputs.size())
            .boxed()
            .max(Comparator.comparingInt(each -> decidedBy(each, given).size()))
            .orElseThrow();
    List<Integer> decided = decidedBy(child, given);
    FamilySchema table = tables.get(child);
    List<Integer> leading = new ArrayList<>();
    for (Expr own :
        columns(
            child,
            table
                .identityNames()
                .subList(0, (table.bucket() == null ? table.identity() : table.key()).size()))) {
      Optional<Integer> field =
          decided.stream()
              .filter(
                  i ->
                      given.get(i).equals(own)
                          && own.type().sortsAs(key.get(i).type().order().comparator()))
              .findFirst();
      if (field.isEmpty()) {
        break;
      }
      leading.add(field.get());
    }
    boolean isIndexed = leading.size() != decided.size();
    List<Integer> fields = isIndexed ? decided : leading;
    List<Expr> named = fields.stream().map(key::get).toList();
    return new Stage.Link(
        new Stage.Search(key, given, ordersOf(key), /* isIndexed= */ false, List.of()),
        child,
        new Stage.Search(
            fields.stream().map(given::get).toList(),
            named,
            ordersOf(named),
            isIndexed,
            child == 0 ? inputs.get(0).filters() : List.of()));
  }

  private List<Integer> decidedBy(int source, List<Expr> given) {
    Stage.Input input = inputs.get(source);
    return IntStream.range(0, given.size())
        .filter(
            i ->
                !given.get(i).isInvariant()
                    && given.get(i).positions().allMatch(input::holds)
                    && (input.kind() == JoinKind.INNER || Exprs.needsRecord(given.get(i))))
        .boxed()
        .toList();
  }

  private static List<ValueOrder> ordersOf(List<Expr> values) {
    return values.stream().map(each -> new ValueOrder(each.type())).toList();
  }
}
