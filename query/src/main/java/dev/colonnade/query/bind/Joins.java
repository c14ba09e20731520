package dev.colonnade.query.bind;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds the JOINs of a SELECT, each as a lookup of one record. */
final class Joins {
  /** A row passes through each in turn, on the stack. */
  private static final int MOST = 64;

  private final Binder binder;
  private final List<Lookup> lookups = new ArrayList<>();
  private final List<Expr> filters = new ArrayList<>();

  Joins(Binder binder, List<Select.Join> joins, Scope scope) {
    this.binder = binder;
    if (joins.size() > MOST) {
      throw joins
          .get(MOST)
          .table()
          .place()
          .error("a SELECT has at most " + MOST + " JOINs", "split it up");
    }
    joins.forEach(join -> add(join, scope.schemaOf(join.table())));
  }

  List<Lookup> lookups() {
    return List.copyOf(lookups);
  }

  /** Returns what the inner joins ask besides the identity, which is as if WHERE asked it. */
  List<Expr> filters() {
    return filters;
  }

  private void add(Select.Join join, FamilySchema table) {
    Namespace names = binder.names();
    Identifier name =
        requireNonNullElse(join.alias(), new Identifier(join.table().name(), join.table().place()));
    List<Expression> written = new ArrayList<>(join.on());
    for (Identifier field : join.using()) {
      written.add(
          Syntax.EQUAL.of(
              field.place(),
              qualified(names.ownerOf(field).name(), field),
              qualified(name.name(), field)));
    }
    Set<Name> merged = join.using().stream().map(Identifier::name).collect(toImmutableSet());
    FromItem item = names.add(name, table, table, field -> !merged.contains(field));
    Map<Name, Expr> identity = new HashMap<>();
    List<Expr> others = new ArrayList<>();
    for (Expr condition : binder.conditions(() -> "ON", written)) {
      FieldTest test =
          FieldTest.of(condition, item, value -> value.positions().noneMatch(item::holds))
              .orElse(null);
      if (test == null
          || test.form() != FieldTest.Form.EQUAL
          || !table.identityNames().contains(test.field())
          || identity.putIfAbsent(test.field(), test.values().get(0)) != null) {
        (join.outer() ? others : filters).add(condition);
      }
    }
    List<Name> missing =
        table.identityNames().stream().filter(field -> !identity.containsKey(field)).toList();
    if (!missing.isEmpty()) {
      throw join.table()
          .place()
          .error(
              "this JOIN could find several records of '" + join.table().name() + "' for one",
              "a JOIN is many-to-one: give "
                  + Wording.list(missing)
                  + " with =, and values that compare as "
                  + Wording.list(Lists.transform(missing, field -> table.field(field).type()))
                  + (missing.size() == 1 ? " does" : " do"));
    }
    lookups.add(
        new Lookup(
            table,
            table.identityNames().stream()
                .map(field -> requireNonNull(identity.get(field)))
                .toList(),
            others.isEmpty() ? null : new Expr.Call(Operator.AND, others, Types.BOOLEAN),
            item.offset(),
            join.outer()));
  }

  private static Expression qualified(Name qualifier, Identifier field) {
    return new Expression.FieldValue(new Identifier(qualifier, field.name(), field.place()));
  }
}
