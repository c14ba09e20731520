package dev.colonnade.query.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.comparators.Direction;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Designs the view that would serve a demand: tests for equality, then the range, then the order.
 */
final class ViewAdvice {
  private ViewAdvice() {}

  /** Returns null if no view could serve it. {@code source} is the family behind what it names. */
  static @Nullable ViewSchema viewFor(QueryShape shape, FamilySchema source, Schema schema) {
    Where where = shape.where();
    Map<Name, Direction> directions = new LinkedHashMap<>();
    List<Name> ordered = Lists.transform(shape.orderBy(), each -> each.field().name());
    shape.orderBy().forEach(each -> directions.put(each.field().name(), each.direction()));
    Set<Name> key = new LinkedHashSet<>();
    if (shape.ranksOne()) {
      // One record's rank: by default, among those that share its row.
      shape
          .select()
          .orderBy()
          .forEach(each -> directions.put(each.field().name(), each.direction()));
      source.keyNames().stream()
          .filter(field -> !directions.containsKey(field) && !source.columnName().isEmpty())
          .forEach(key::add);
    } else {
      where.fields().stream().filter(where::fixes).forEach(key::add);
      where.fields().stream()
          .filter(field -> where.lists(field) && !ordered.contains(field))
          .forEach(key::add);
    }
    if (shape.select().perRowLimit() != null
        && key.stream().allMatch(where::fixes)
        && where.ranges().isEmpty()) {
      key.addAll(source.keyNames());
    }
    Set<Name> name = new LinkedHashSet<>();
    ordered.stream().filter(where::lists).forEach(name::add);
    name.addAll(where.ranges());
    name.addAll(directions.keySet());
    name.addAll(shape.groupBy());
    name.addAll(source.identityNames());
    name.removeAll(key);
    if (!Stream.concat(key.stream(), name.stream())
        .allMatch(field -> source.field(field).type().isOrdered())) {
      return null;
    }
    Function<Name, ViewSchema.Part> part =
        field ->
            new ViewSchema.Part(
                source.field(field).name(), directions.getOrDefault(field, Direction.ASC));
    return new ViewSchema(
        freeName(
            source,
            Iterables.concat(
                Sets.filter(key, field -> !source.keyNames().contains(field)),
                Iterables.limit(name, 1)),
            schema),
        source.name(),
        key.stream().map(part).toList(),
        null,
        name.stream().map(part).toList(),
        0,
        null);
  }

  private static QualifiedName freeName(FamilySchema source, Iterable<Name> by, Schema schema) {
    QualifiedName family = source.name();
    return QualifiedName.firstFree(
        family.keyspace(),
        family.name() + "_by_" + Iterables.getFirst(by, Name.of("key")),
        name -> schema.find(name).isEmpty());
  }
}
