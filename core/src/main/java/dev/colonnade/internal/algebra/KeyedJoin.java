package dev.colonnade.internal.algebra;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A join whose conditions name one record of a table.
 *
 * @param filters what an inner join asks besides, which is as if WHERE asked it
 */
public record KeyedJoin(Lookup lookup, List<Expr> filters) {
  /**
   * Returns a join to {@code item} as a lookup, if it is one. An entry of a view is found by the
   * identity of its record, or in a unique view by its own.
   */
  public static Optional<KeyedJoin> of(FromItem item, List<Expr> conditions, boolean outer) {
    FamilySchema named = item.named();
    FamilySchema family = item.family();
    Set<Expr> keyTests = new HashSet<>();
    Map<Name, FieldTest> given = new HashMap<>();
    for (Expr condition : conditions) {
      FieldTest test =
          FieldTest.of(condition, item, value -> value.positions().noneMatch(item::holds))
              .orElse(null);
      if (test != null
          && (named.identityNames().contains(test.field())
              || family.identityNames().contains(test.field()))) {
        keyTests.add(condition);
        if (test.form() == FieldTest.Form.EQUAL) {
          given.putIfAbsent(test.field(), test);
        }
      }
    }
    boolean isByView =
        !named.identityNames().containsAll(family.identityNames())
            && !given.keySet().containsAll(family.identityNames());
    FamilySchema table = isByView ? named : family;
    if (!given.keySet().containsAll(table.identityNames())) {
      return Optional.empty();
    }
    List<Expr> rest = new ArrayList<>(conditions);
    List<Expr> identity = new ArrayList<>();
    for (Name field : table.identityNames()) {
      FieldTest test = requireNonNull(given.get(field));
      identity.add(test.values().get(0));
      rest.remove(test.condition());
    }
    List<Expr> own = new ArrayList<>();
    List<Expr> filters = new ArrayList<>();
    for (Expr condition : rest) {
      boolean picksEntry = !named.equals(family) && keyTests.contains(condition);
      (outer || picksEntry ? own : filters).add(condition);
    }
    Expr condition = own.isEmpty() ? null : new Expr.Call(Operator.AND, own, Types.BOOLEAN);
    return Optional.of(
        new KeyedJoin(
            new Lookup(table, family.fieldNames(), identity, condition, item.offset(), outer),
            filters));
  }
}
