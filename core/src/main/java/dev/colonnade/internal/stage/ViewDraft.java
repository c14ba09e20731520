package dev.colonnade.internal.stage;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The SELECT of a view on its way to a plan. It tells what identifies a result, and is then told
 * how the results are laid out. Immutable.
 */
public final class ViewDraft {
  private final Block block;
  private final List<Expr> selected;

  /** The places among those of the values that the view is sorted by. */
  private final List<Integer> sorted;

  /** The pairs of columns that are the same in every row. */
  private final MutableGraph<Expr> sameness =
      GraphBuilder.undirected().allowsSelfLoops(true).build();

  private final Chain chain;

  /**
   * {@code outputs} are of the rows of {@code tree}, which reads some table and has no window and
   * no limit. What identifies a result is sought among the {@code sorted} ones, by their places.
   */
  public ViewDraft(Rel tree, List<Expr> outputs, List<Integer> sorted) {
    this.block =
        new Block(
            tree.items()
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("this SELECT reads no family")));
    Multiset<Expr> uses = HashMultiset.create();
    Stream.concat(tree.parts().flatMap(Rel::expressions), outputs.stream())
        .flatMap(Expr::parts)
        .filter(Expr.Column.class::isInstance)
        .forEach(uses::add);
    new Flattening(Lists.transform(sorted, outputs::get), uses).add(block, tree);
    this.selected = block.translate(outputs);
    this.sorted = sorted;
    for (KeyMatch each :
        KeyMatch.in(block.conditions, ViewDraft::isPlainColumn, ViewDraft::isPlainColumn)) {
      if (each.own().type().equals(each.other().type())) {
        sameness.putEdge(each.own(), each.other());
      }
    }
    this.chain =
        block.chain(
            each -> each.identity().stream().filter(part -> find(part, sorted).isEmpty()).count());
  }

  private static boolean isPlainColumn(Expr value) {
    return value instanceof Expr.Column
        && !Types.hasSpellings(value.type())
        && !KeyPart.hasTwoZeros(value);
  }

  private Optional<Integer> find(KeyPart part, List<Integer> among) {
    Expr value = KeyFunctions.valueIn(part.value());
    Set<Expr> alike =
        sameness.nodes().contains(value) ? Graphs.reachableNodes(sameness, value) : Set.of(value);
    return Stream.concat(
            among.stream().filter(i -> selected.get(i).equals(value)),
            among.stream().filter(i -> alike.contains(selected.get(i))))
        .findFirst();
  }

  /** Returns what tells the results apart. */
  public List<KeyPart> identity() {
    return chain.identity();
  }

  /** Returns how many of the parts of that make a row key. */
  public int keySize() {
    return chain.driver().origin().keySize();
  }

  /** Returns whether the results must be keyed by those parts in their order, and by those rows. */
  public boolean fixesLayout() {
    return chain.fan().isPresent();
  }

  /** Returns whether each result is a group, and nothing has been joined to those. */
  public boolean isOfGroups() {
    return chain.joints().size() == 1 && chain.driver().origin() instanceof Origin.Grouped;
  }

  /** Returns the family that has a record for each result, with the same identity, if one does. */
  public Optional<FamilySchema> family() {
    return !fixesLayout() && chain.driver().origin() instanceof Origin.Stored stored
        ? Optional.of(stored.table())
        : Optional.empty();
  }

  /**
   * Returns the place of an output that has the value of a part, or of which the part is a twin.
   */
  public Optional<Integer> outputFor(KeyPart part) {
    return find(part, sorted)
        .or(() -> find(part, ContiguousSet.closedOpen(0, selected.size()).asList()));
  }

  /** Returns a part as the bound tree has it, if it does. */
  public Optional<Expr> boundFormOf(KeyPart part) {
    Expr value = KeyFunctions.valueIn(part.value());
    return block.meanings.entrySet().stream()
        .filter(each -> each.getValue().equals(value))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Returns the value of an output, as {@link #computation} takes it. */
  public Expr output(int place) {
    return selected.get(place);
  }

  /** Returns whether an output can be null. */
  public boolean mayBeNull(int place) {
    return block.nullability().mayBeNull(selected.get(place));
  }

  /**
   * {@code fields} give those of {@code results}, each as an output or as a part of the identity.
   */
  public Computation computation(String text, FamilySchema results, List<Expr> fields) {
    StageWriter writer = new StageWriter();
    if (isOfGroups()) {
      writer.write(
          (Origin.Grouped) chain.driver().origin(),
          chain.joints().get(0).filters(),
          fields,
          Stage.RESULTS);
    } else {
      writer.write(chain, fields, Stage.RESULTS);
    }
    Stages plan = writer.plan();
    return new Computation(
        text,
        writer.sources(),
        plan.stages().stream().anyMatch(each -> each.groups() != null),
        results,
        PlanFormat.encode(plan));
  }
}
