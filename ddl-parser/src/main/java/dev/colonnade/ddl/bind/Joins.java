package dev.colonnade.ddl.bind;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds the JOINs of a SELECT, each as a lookup of one record. */
final class Joins {
  private final Binder binder;
  private final List<Lookup> lookups = new ArrayList<>();
  private final List<Expr> filters = new ArrayList<>();

  Joins(Binder binder, List<From.Join> joins, Scope scope) {
    this.binder = binder;
    for (From.Join join : joins) {
      FamilySchema named = scope.schemaOf(((From.Table) join.right()).name());
      add(join, named, scope.schema().familyOf(named.name()));
    }
  }

  List<Lookup> lookups() {
    return List.copyOf(lookups);
  }

  /** Returns what the inner joins ask besides the identity, which is as if WHERE asked it. */
  List<Expr> filters() {
    return filters;
  }

  /** An entry of a view is found by the identity of its record, or in a unique view by its own. */
  private void add(From.Join join, FamilySchema named, FamilySchema family) {
    Namespace names = binder.names();
    Identifier name =
        requireNonNullElse(
            ((From.Table) join.right()).alias(),
            new Identifier(
                ((From.Table) join.right()).name().name(),
                ((From.Table) join.right()).name().place()));
    List<Expression> written = new ArrayList<>(join.on());
    for (Identifier field : join.using()) {
      written.add(
          Syntax.EQUAL.of(
              field.place(),
              qualified(names.ownerOf(field).name(), field),
              qualified(name.name(), field)));
    }
    Set<Name> merged = join.using().stream().map(Identifier::name).collect(toImmutableSet());
    FromItem item = names.add(name, named, family, field -> !merged.contains(field));
    // A view lacks the records with a null in its key or name.
    named.identityNames().stream()
        .filter(field -> family.field(field).nullable())
        .map(
            field ->
                Syntax.IS_NULL.of(
                    name.place(), qualified(name.name(), new Identifier(field, name.place()))))
        .forEach(isNull -> written.add(Syntax.NOT.of(name.place(), isNull)));

    List<Expr> conditions = new ArrayList<>(binder.conditions(() -> "ON", written));
    Map<Expr, FieldTest> tests = new LinkedHashMap<>();
    Map<Name, FieldTest> given = new HashMap<>();
    for (Expr condition : conditions) {
      FieldTest.of(condition, item, value -> value.positions().noneMatch(item::holds))
          .filter(
              test ->
                  named.identityNames().contains(test.field())
                      || family.identityNames().contains(test.field()))
          .ifPresent(test -> tests.put(condition, test));
    }
    tests.values().stream()
        .filter(test -> test.form() == FieldTest.Form.EQUAL)
        .forEach(test -> given.putIfAbsent(test.field(), test));
    boolean isByView =
        !named.identityNames().containsAll(family.identityNames())
            && !given.keySet().containsAll(family.identityNames());
    FamilySchema table = isByView ? named : family;
    checkIsWhole(join, table, given.keySet());

    List<Expr> identity = new ArrayList<>();
    for (Name field : table.identityNames()) {
      FieldTest test = requireNonNull(given.get(field));
      identity.add(test.values().get(0));
      conditions.remove(test.condition());
    }
    List<Expr> own = new ArrayList<>();
    for (Expr condition : conditions) {
      boolean picksEntry = !named.equals(family) && tests.containsKey(condition);
      ((join.kind() == From.Join.Kind.LEFT) || picksEntry ? own : filters).add(condition);
    }
    lookups.add(
        new Lookup(
            table,
            family.fieldNames(),
            identity,
            own.isEmpty() ? null : new Expr.Call(Operator.AND, own, Types.BOOLEAN),
            item.offset(),
            (join.kind() == From.Join.Kind.LEFT)));
  }

  private static void checkIsWhole(From.Join join, FamilySchema table, Set<Name> given) {
    List<Name> missing =
        table.identityNames().stream().filter(field -> !given.contains(field)).toList();
    if (!missing.isEmpty()) {
      throw ((From.Table) join.right())
          .name()
          .place()
          .error(
              "this JOIN could find several records of '"
                  + ((From.Table) join.right()).name().name()
                  + "' for one",
              "a JOIN is many-to-one: give "
                  + Wording.list(missing)
                  + " with =, and values that compare as "
                  + Wording.list(Lists.transform(missing, field -> table.field(field).type()))
                  + (missing.size() == 1 ? " does" : " do"));
    }
  }

  private static Expression qualified(Name qualifier, Identifier field) {
    return new Expression.FieldValue(new Identifier(qualifier, field.name(), field.place()));
  }
}
