package dev.colonnade.internal.expression;

import static dev.colonnade.internal.expression.Operator.function;
import static dev.colonnade.internal.expression.Parameter.COLLECTION;
import static dev.colonnade.internal.expression.Parameter.ELEMENT;
import static dev.colonnade.internal.expression.Parameter.KEY;
import static dev.colonnade.internal.expression.Parameter.MAP;
import static dev.colonnade.internal.expression.Parameter.MEMBERS;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.colonnade.internal.expression.Operator.Nulls;
import dev.colonnade.internal.expression.Operator.Typing;
import dev.colonnade.values.FieldType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The functions and operators of lists, sets and maps, as CQL has them. */
final class CollectionFunctions {
  static final List<Operator> ALL =
      List.of(
          function("cardinality(collection)", COLLECTION)
              .alias("collection_count")
              .gives(Types.INTEGER, a -> (long) elements(a).size()),
          function("map_keys(map)", MAP)
              .gives(
                  operands -> Types.listOf(Types.keyOf(operands.get(0).type())),
                  a -> a.type().accept(a.map(0).keySet())),
          function("map_values(map)", MAP)
              .gives(
                  operands -> Types.listOf(Types.elementOf(operands.get(0).type())),
                  a -> a.type().accept(a.map(0).values())),
          function("CONTAINS(collection, element)", COLLECTION, ELEMENT)
              .gives(
                  Types.BOOLEAN,
                  a -> has(elements(a), a.get(1), order(Types.elementOf(a.typeOf(0)), a))),
          function("CONTAINS KEY(map, key)", MAP, KEY)
              .storedAs("CONTAINS_KEY")
              .gives(
                  Types.BOOLEAN,
                  a -> has(a.map(0).keySet(), a.get(1), order(Types.keyOf(a.typeOf(0)), a))),
          function("[](collection, key)", COLLECTION, KEY)
              .storedAs("ELEMENT")
              .nulls(Nulls.STRICT_OR_MISSING)
              .gives(
                  operands -> Types.elementOf(operands.get(0).type()),
                  CollectionFunctions::element),
          function("+(collection, collection)", COLLECTION, COLLECTION)
              .storedAs("COLLECTION_PLUS")
              .nulls(Nulls.ONLY_IF_ALL)
              .gives(Typing.FIRST, CollectionFunctions::plus),
          function("-(collection, members)", COLLECTION, MEMBERS)
              .storedAs("COLLECTION_MINUS")
              .nulls(Nulls.ONLY_IF_ANY)
              .gives(Typing.FIRST, CollectionFunctions::minus));

  private CollectionFunctions() {}

  private static Collection<?> elements(Arguments a) {
    return a.get(0) instanceof Map<?, ?> map ? map.values() : a.list(0);
  }

  /** Returns the order in which the second argument compares with values of a type. */
  private static ValueOrder order(FieldType type, Arguments a) {
    FieldType common = Types.common(type, a.typeOf(1)).orElse(Types.ANY);
    return new ValueOrder(
        common.kind().isNumeric() && !type.equals(a.typeOf(1)) ? Types.NUMBER : common);
  }

  private static boolean has(Collection<?> values, @Nullable Object wanted, ValueOrder order) {
    return Iterables.any(values, each -> order.areEqual(each, wanted));
  }

  /** The first element of a list is at 0. */
  private static @Nullable Object element(Arguments a) {
    if (a.get(0) instanceof Map<?, ?> map) {
      ValueOrder order = order(Types.keyOf(a.typeOf(0)), a);
      return Iterables.getFirst(
          Maps.filterKeys(map, key -> order.areEqual(key, a.get(1))).values(), null);
    }
    List<?> list = a.list(0);
    return a.whole(1) >= 0 && a.whole(1) < list.size() ? list.get((int) a.whole(1)) : null;
  }

  /** A null adds nothing, so a field needs no empty value first. A map takes the later entry. */
  private static @Nullable Object plus(Arguments a) {
    if (a.all().contains(null)) {
      Object known = a.all().get(0) != null ? a.all().get(0) : a.all().get(1);
      return known == null ? null : a.type().accept(known);
    } else if (a.get(0) instanceof Map<?, ?> map) {
      Map<?, ?> later = (Map<?, ?>) a.type().accept(a.map(1));
      Map<@Nullable Object, @Nullable Object> both =
          new LinkedHashMap<>(Maps.filterKeys(map, isNotAmong(later.keySet(), a)::test));
      both.putAll(later);
      return a.type().accept(both);
    }
    return a.type().accept(Lists.newArrayList(Iterables.concat(a.list(0), a.list(1))));
  }

  private static @Nullable Object minus(Arguments a) {
    if (a.all().contains(null)) {
      return a.all().get(0);
    }
    Predicate<@Nullable Object> stays = isNotAmong(a.list(1), a);
    return a.type()
        .accept(
            a.get(0) instanceof Map<?, ?> map
                ? Maps.filterKeys(map, stays::test)
                : a.list(0).stream().filter(stays).toList());
  }

  /** Tests the keys of the first argument if it is a map, and else its elements. */
  private static Predicate<@Nullable Object> isNotAmong(Collection<?> others, Arguments a) {
    FieldType type = a.get(0) instanceof Map ? Types.keyOf(a.type()) : Types.elementOf(a.type());
    ValueSet set =
        new ValueSet(
            new ValueOrder(type),
            others.stream()
                .map(each -> each == null ? null : new ValueOrder(type).exactly(each))
                .toList());
    return each -> !Boolean.TRUE.equals(set.contains(each));
  }
}
