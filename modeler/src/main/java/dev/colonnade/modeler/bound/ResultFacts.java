package dev.colonnade.modeler.bound;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what is to be expected of the results of a SELECT, from what is of its sources. */
public final class ResultFacts {
  private final Rel tree;
  private final FromItem first;
  private final Reach reach;
  private final Function<QualifiedName, Facts> factsOf;
  private final Map<Expr, Name> names = new HashMap<>();
  private final Map<Name, Amount> distinct = new HashMap<>();
  private final Map<Name, Double> bytes = new HashMap<>();
  private final List<Facts.Dependency> dependencies = new ArrayList<>();

  private ResultFacts(BoundSelect query, Function<QualifiedName, Facts> factsOf) {
    this.tree = query.tree();
    this.first = query.from();
    this.reach = new Reach(tree, first);
    this.factsOf = factsOf;
    query.outputs().forEach(output -> names.putIfAbsent(inner(output.value()), output.heading()));
  }

  /** Returns what a value is inside the subqueries of FROM that pass it on. */
  private Expr inner(Expr value) {
    for (Rel node : tree.parts().toList()) {
      if (node instanceof Rel.Project project
          && value instanceof Expr.Column column
          && project.defines().anyMatch(position -> position == column.position())) {
        return inner(project.values().get(column.position() - project.first()));
      }
    }
    return value;
  }

  /** It takes every record to pass WHERE, so the sizes are upper bounds. */
  public static Facts of(BoundSelect query, Function<QualifiedName, Facts> factsOf) {
    return new ResultFacts(query, factsOf).facts();
  }

  private Facts facts() {
    tree.items().forEach(this::take);
    FromItem pace = pace();
    FamilySchema family = pace.family();
    Duration horizon = factsOf(pace).horizon();
    if (family.ttl() != 0 && (horizon == null || horizon.toSeconds() > family.ttl())) {
      horizon = Duration.ofSeconds(family.ttl());
    }
    Amount own = factsOf(pace).records();
    double each = new Matches(tree, factsOf).of(pace);
    Amount records =
        own == null || reach.mergesRows() || Double.isNaN(each)
            ? null
            : new Amount(own.number() * each, own.per());
    return new Facts(records, distinct, bytes, List.of(), horizon, dependencies);
  }

  /** Returns the table with whose records the results grow: one that keeps gaining them, if any. */
  private FromItem pace() {
    return Stream.concat(
            Stream.of(first), reach.fans().stream().flatMap(fan -> fan.table().stream()))
        .filter(item -> Optional.ofNullable(factsOf(item).records()).map(Amount::per).isPresent())
        .findFirst()
        .orElse(first);
  }

  private Facts factsOf(FromItem item) {
    return factsOf.apply(item.family().name());
  }

  /**
   * An EXPECT on an entity may speak of the fields of those that it refers to. A reference has as
   * many values as there are records to refer to.
   */
  private void take(FromItem item) {
    Facts facts = factsOf(item);
    for (Name field : item.family().fieldNames()) {
      Expr.Column column = item.column(field);
      Name name = names.get(column);
      if (name != null) {
        Stream.of(
                first.family().has(name) ? null : factsOf(first).distinct().get(name),
                facts.distinct().get(field),
                reach.tableNamedBy(column).map(parent -> factsOf(parent).records()).orElse(null))
            .filter(Objects::nonNull)
            .findFirst()
            .ifPresent(count -> distinct.put(name, count));
        Optional.ofNullable(facts.bytes().get(field)).ifPresent(size -> bytes.put(name, size));
        Optional.ofNullable(namesOf(reach.rootsOf(column).distinct().toList()))
            .filter(on -> !on.contains(name))
            .ifPresent(on -> dependencies.add(new Facts.Dependency(name, on)));
      }
    }
  }

  private @Nullable List<Name> namesOf(List<Expr> columns) {
    return names.keySet().containsAll(columns)
        ? columns.stream().map(each -> requireNonNull(names.get(each))).toList()
        : null;
  }
}
