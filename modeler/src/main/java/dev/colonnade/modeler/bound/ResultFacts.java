package dev.colonnade.modeler.bound;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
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
  private final LookupChain query;
  private final Function<QualifiedName, Facts> factsOf;
  private final Map<Expr, Name> names = new HashMap<>();
  private final Map<Name, Amount> distinct = new HashMap<>();
  private final Map<Name, Double> bytes = new HashMap<>();
  private final List<Facts.Dependency> dependencies = new ArrayList<>();

  private ResultFacts(BoundSelect query, Function<QualifiedName, Facts> factsOf) {
    this.query = query.chain().orElseThrow();
    this.factsOf = factsOf;
    query.outputs().forEach(output -> names.putIfAbsent(output.value(), output.heading()));
  }

  /** It takes every record to pass WHERE, so the sizes are upper bounds. */
  public static Facts of(BoundSelect query, Function<QualifiedName, Facts> factsOf) {
    return new ResultFacts(query, factsOf).facts();
  }

  private Facts facts() {
    FamilySchema first = query.from().family();
    Facts own = factsOf.apply(first.name());
    for (int i = 0; i < query.sources().items().size(); i++) {
      take(i, own);
    }
    Duration horizon = own.horizon();
    if (first.ttl() != 0 && (horizon == null || horizon.toSeconds() > first.ttl())) {
      horizon = Duration.ofSeconds(first.ttl());
    }
    return new Facts(
        query.group() == null ? own.records() : null,
        distinct,
        bytes,
        List.of(),
        horizon,
        dependencies);
  }

  /** An EXPECT on an entity may speak of the fields of those that it refers to. */
  private void take(int index, Facts ofFirst) {
    FromItem item = query.sources().items().get(index);
    Facts facts = factsOf.apply(item.family().name());
    List<Name> settledBy = index == 0 ? null : namesOf(rootsOf(index));
    for (Name field : item.family().fieldNames()) {
      Name name = names.get(item.column(field));
      if (name != null) {
        Name flat = query.from().family().has(name) ? null : name;
        Stream.of(
                flat == null ? null : ofFirst.distinct().get(flat),
                facts.distinct().get(field),
                parentsNamedBy(item.column(field)))
            .filter(Objects::nonNull)
            .findFirst()
            .ifPresent(count -> distinct.put(name, count));
        Optional.ofNullable(facts.bytes().get(field)).ifPresent(size -> bytes.put(name, size));
        Optional.ofNullable(settledBy)
            .ifPresent(on -> dependencies.add(new Facts.Dependency(name, on)));
      }
    }
  }

  /** A reference has as many values as there are records to refer to. */
  private @Nullable Amount parentsNamedBy(Expr column) {
    return query.sources().joins().stream()
        .filter(join -> join.identity().equals(List.of(column)))
        .flatMap(join -> Stream.ofNullable(factsOf.apply(join.table().name()).records()))
        .findFirst()
        .orElse(null);
  }

  /** Returns the fields of the first source by which, in the end, a joined one is found. */
  private List<Expr> rootsOf(int index) {
    List<FromItem> items = query.sources().items();
    return query.sources().joins().get(index - 1).identity().stream()
        .flatMap(Expr::parts)
        .filter(Expr.Column.class::isInstance)
        .flatMap(
            column -> {
              int owner = Iterables.indexOf(items, item -> item.fieldOf(column).isPresent());
              return owner <= 0 ? Stream.of(column) : rootsOf(owner).stream();
            })
        .distinct()
        .toList();
  }

  private @Nullable List<Name> namesOf(List<Expr> columns) {
    return names.keySet().containsAll(columns)
        ? columns.stream().map(each -> requireNonNull(names.get(each))).toList()
        : null;
  }
}
