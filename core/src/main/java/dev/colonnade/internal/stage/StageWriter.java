package dev.colonnade.internal.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes stages of chains, from the last back to the first, so that each table gets just the columns
 * that are read of it. It serves for one plan.
 */
final class StageWriter {
  /** Each has tables and indexes, and on a cluster that many cost the servers much. */
  static final int MOST_STAGES = 100;

  /** Where the rows of an operand will be, and the fields that they will have there. */
  private record Placed(Stage.Feed feed, List<? extends Expr> fields) {}

  private final List<Computation.Source> sources = new ArrayList<>();
  private final List<Stages.Target> tables = new ArrayList<>();
  private final List<Stage> stages = new ArrayList<>();

  List<Computation.Source> sources() {
    return sources;
  }

  Stages plan() {
    return new Stages(tables, stages);
  }

  /**
   * Adds the stage that keeps {@code values} of each row of a chain. They start with its identity.
   */
  void write(Chain chain, List<Expr> values, int target) {
    write(chain, values, chain.driver().origin().identity().size(), null, target);
  }

  /** Adds the stages that keep {@code fields} of each group. They start with its identity. */
  void write(Origin.Grouped groups, List<Expr> having, List<Expr> fields, int target) {
    int identitySize = groups.identity().size();
    List<Expr> values =
        new ArrayList<>(Exprs.replace(fields.subList(0, identitySize), groups.shared()));
    UnaryOperator<Expr> among =
        value -> {
          if (!values.contains(value)) {
            values.add(value);
          }
          return new Expr.Column(values.indexOf(value), value.type());
        };
    Set<Expr.Column> read = Columns.in(Stream.concat(fields.stream(), having.stream()));
    Map<Expr, Expr> inGroup = new HashMap<>();
    for (Expr.Column each : Sets.intersection(read, groups.shared().keySet())) {
      inGroup.put(each, among.apply(requireNonNull(groups.shared().get(each))));
    }
    int shared = values.size();
    List<Aggregate> aggregates = new ArrayList<>();
    for (Aggregate each :
        Iterables.filter(groups.aggregates(), each -> read.contains(each.result()))) {
      aggregates.add(
          new Aggregate(
              each.function(),
              each.argument() == null ? null : among.apply(each.argument()),
              each.distinct() && !each.isExtreme(),
              shared + aggregates.size()));
      inGroup.put(each.result(), Iterables.getLast(aggregates).result());
    }
    GroupPlan plan =
        new GroupPlan(
            shared,
            aggregates,
            Exprs.replace(having, inGroup),
            Exprs.replace(fields, inGroup),
            groups.isTotal());
    Chain members = groups.members();
    if (members.joints().size() == 1) {
      write(members, values, identitySize, plan, target);
    } else {
      Placed rows = keep(new Origin.Joined(members), values);
      stages.add(reading(rows.feed(), rows.fields(), values, identitySize, plan, target));
    }
  }

  /** Returns the stage that groups some of the {@code fields} of a table. */
  static Stage reading(
      Stage.Feed feed,
      List<? extends Expr> fields,
      List<Expr> values,
      int driven,
      GroupPlan groups,
      int target) {
    return new Stage(
        List.of(
            new Stage.Input(
                feed, 0, fields.size(), JoinKind.INNER, false, List.of(), List.of(), null)),
        values.stream()
            .<Expr>map(each -> new Expr.Column(fields.lastIndexOf(each), each.type()))
            .toList(),
        driven,
        groups,
        target);
  }

  private void write(
      Chain chain, List<Expr> values, int driven, @Nullable GroupPlan groups, int target) {
    Set<Expr.Column> read =
        Columns.in(
            Stream.concat(
                values.stream(),
                chain.joints().stream()
                    .flatMap(
                        each ->
                            Stream.concat(each.operand().expressions(), each.filters().stream()))));
    Map<Expr, Expr> moved = new HashMap<>();
    UnaryOperator<Expr> move = expr -> Exprs.replace(expr, moved);
    List<Stage.Input> inputs = new ArrayList<>();
    for (Chain.Joint joint : chain.joints()) {
      Operand operand = joint.operand();
      Placed placed =
          place(
              operand.origin(),
              read.stream()
                  .filter(each -> operand.decides(each) && !each.equals(operand.marker()))
                  .toList(),
              move);
      int offset = inputs.isEmpty() ? 0 : Iterables.getLast(inputs).marker() + 1;
      int position = offset;
      for (Expr field : Iterables.concat(placed.fields(), List.of(operand.marker()))) {
        if (field instanceof Expr.Column) {
          moved.put(field, new Expr.Column(position, field.type()));
        }
        position++;
      }
      inputs.add(
          new Stage.Input(
              placed.feed(),
              offset,
              position - 1,
              operand.kind(),
              joint.fans(),
              Exprs.replace(operand.on(), moved),
              Exprs.replace(joint.filters(), moved),
              inputs.isEmpty() || !operand.isTable()
                  ? null
                  : new Searches(chain, moved)
                      .linkOf(joint, values.subList(driven, values.size()))));
    }
    stages.add(new Stage(inputs, Exprs.replace(values, moved), driven, groups, target));
    if (stages.size() > MOST_STAGES) {
      throw new InvalidInputException(
          "this view would take more than " + MOST_STAGES + " steps to keep",
          "leave some of its subqueries to the SELECT that reads it");
    }
  }

  private Placed place(Origin origin, List<Expr.Column> read, UnaryOperator<Expr> move) {
    if (origin instanceof Origin.Unnested elements) {
      return new Placed(
          new Stage.FromElements(move.apply(elements.collection())), elements.columns());
    } else if (origin instanceof Origin.Stored stored) {
      FromItem item = stored.item();
      List<Name> identity = stored.table().identityNames();
      List<Name> fields =
          Stream.concat(
                  identity.stream(), read.stream().flatMap(each -> item.fieldOf(each).stream()))
              .distinct()
              .toList();
      sources.add(
          new Computation.Source(
              item.named().name(),
              identity,
              fields.stream().map(each -> item.family().field(each).withoutDefault()).toList()));
      return new Placed(new Stage.FromSource(sources.size() - 1), item.columns(fields));
    }
    return keep(origin, read);
  }

  /** Adds a table for rows that are not stored anywhere, and the stages that keep it. */
  private Placed keep(Origin origin, List<? extends Expr> values) {
    List<Expr> fields = new ArrayList<>(Lists.transform(origin.identity(), KeyPart::value));
    values.stream().filter(each -> !fields.contains(each)).forEach(fields::add);
    // A plan names no field, so a view keeps its tables when one is renamed.
    List<KeyField> identity = new ArrayList<>();
    for (KeyPart part : origin.identity()) {
      identity.add(
          new KeyField(
              Name.of("key" + (identity.size() + 1)), part.value().type(), part.direction()));
    }
    int target = tables.size();
    tables.add(new Stages.Target(origin.label(), identity, origin.keySize()));
    if (origin instanceof Origin.Joined rows) {
      write(rows.chain(), fields, target);
    } else if (origin instanceof Origin.Grouped groups) {
      write(groups, List.of(), fields, target);
    } else {
      write((Origin.United) origin, fields, target);
    }
    return new Placed(new Stage.FromTable(target), fields);
  }

  private void write(Origin.United union, List<Expr> fields, int target) {
    for (int i = 0; i < union.branches().size(); i++) {
      Chain rows = union.branches().get(i).rows();
      Optional<Expr> match = rows.fan().map(fan -> fan.operand().markerOrEmpty());
      Map<Expr, Expr> own = new HashMap<>();
      Streams.forEachPair(
          Stream.concat(union.key().stream(), union.columns().stream()),
          Stream.concat(
              Stream.of(Exprs.number(i), rows.driver().marker(), match.orElse(Exprs.NO_BYTES)),
              union.branches().get(i).values().stream()),
          own::put);
      write(rows, Exprs.replace(fields, own), match.isPresent() ? 2 : 3, null, target);
    }
  }
}
