package dev.colonnade.internal.algebra;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.colonnade.internal.algebra.FieldTest.Form;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The conditions of a WHERE, and which of them test single fields of one table. Immutable. */
public final class Where {
  private final FromItem item;
  private final List<Expr> conditions;
  private final ListMultimap<Name, FieldTest> tests =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  /** Sorts out conditions that must all hold. */
  public Where(FromItem item, List<Expr> conditions) {
    this.item = item;
    this.conditions = conditions;
    conditions.stream()
        .flatMap(each -> FieldTest.of(each, item, Expr::isInvariant).stream())
        .filter(test -> test.form() != Form.IS_NULL || isNullable(test.field()))
        .forEach(test -> tests.put(test.field(), test));
    item.family().identityNames().forEach(this::addTestsOfTwin);
  }

  /** A condition that gives a field one value, or none, gives that to its hidden twin too. */
  private void addTestsOfTwin(Name twin) {
    Name field = FamilySchema.originalOf(twin);
    if (!field.equals(twin) && item.family().has(field)) {
      FieldType type = item.family().field(field).type();
      for (FieldTest test : List.copyOf(tests.get(field))) {
        if (test.form() == Form.EQUAL || test.form() == Form.IS_NULL) {
          Expr value = Iterables.getFirst(test.values(), new Expr.Constant(null, type));
          Expr bytes = KeyFunctions.orderBytes(value, type);
          tests.put(
              twin,
              new FieldTest(
                  Form.EQUAL,
                  List.of(twin),
                  List.of(
                      test.form() == Form.IS_NULL
                          ? bytes
                          : new Expr.Call(
                              Operator.CASE,
                              List.of(
                                  value.isNotNull(), bytes, new Expr.Constant(null, bytes.type())),
                              bytes.type())),
                  test.condition()));
        }
      }
    }
  }

  /** Returns what holds of a table in every row of a tree of filters, joins and sorts. */
  public static Where of(Rel tree, FromItem item) {
    List<Expr> conditions = new ArrayList<>();
    for (Rel node = tree;
        node instanceof Rel.Filter
            || node instanceof Rel.Sort
            || (node instanceof Rel.Join join && join.kind() != JoinKind.FULL);
        node = node.inputs().get(0)) {
      if (node instanceof Rel.Filter
          || (node instanceof Rel.Join join && join.kind() == JoinKind.INNER)) {
        node.expressions().forEach(conditions::add);
      }
    }
    return new Where(item, conditions);
  }

  /** Returns the table whose fields are tested. */
  public FromItem item() {
    return item;
  }

  /** Returns all the conditions. */
  public List<Expr> conditions() {
    return conditions;
  }

  /** Returns the fields that are tested, in the order in which they were first named. */
  public List<Name> fields() {
    return tests.keySet().stream()
        .filter(field -> FamilySchema.originalOf(field).equals(field))
        .filter(
            field ->
                isNullable(field)
                    || on(field).stream().anyMatch(test -> test.form() != Form.NOT_NULL))
        .toList();
  }

  /** Returns the tests whose first field is this. */
  public List<FieldTest> on(Name field) {
    return Collections.unmodifiableList(tests.get(field));
  }

  /**
   * Returns the first test of a field that has one of these forms, which are in order of
   * preference.
   */
  public Optional<FieldTest> find(Name field, Form... forms) {
    return Stream.of(forms)
        .flatMap(form -> tests.get(field).stream().filter(test -> test.form() == form))
        .findFirst();
  }

  /** Returns whether the field is tested by =, IN or IS NULL. */
  public boolean lists(Name field) {
    return find(field, Form.EQUAL, Form.IS_NULL, Form.IN).isPresent();
  }

  /** Returns whether the field can have just one value. */
  public boolean fixes(Name field) {
    return find(field, Form.EQUAL, Form.IS_NULL).isPresent();
  }

  /** Returns whether the field is tested by a range, and not by a list. */
  public boolean bounds(Name field) {
    return !lists(field) && find(field, Form.LOWER, Form.UPPER, Form.LIKE).isPresent();
  }

  /** Returns whether no record passes in which the field is null. */
  public boolean excludesNulls(Name field) {
    return !isNullable(field) || on(field).stream().anyMatch(test -> test.form() != Form.IS_NULL);
  }

  /** Returns whether only records pass in which the field is null. */
  public boolean demandsNull(Name field) {
    return find(field, Form.IS_NULL).isPresent();
  }

  private boolean isNullable(Name field) {
    return item.family().field(field).nullable();
  }

  /** Returns the fields that are {@linkplain #fixes fixed}. */
  public Set<Expr> constants() {
    return new HashSet<>(item.columns(tests.keySet().stream().filter(this::fixes).toList()));
  }

  /**
   * Returns whether at most one record passes, because the whole identity of the family is fixed.
   */
  public boolean identifiesOne() {
    return item.family().identityNames().stream().allMatch(this::fixes);
  }

  /** Returns the number of fields of a table's row key, and of the fixed ones that follow it. */
  public int scopeIn(FamilySchema table) {
    return table.key().size()
        + (int) table.columnName().stream().takeWhile(field -> fixes(field.name())).count();
  }

  /** Returns how many leading identity fields of {@code table} are {@linkplain #lists listed}. */
  public int listedPrefix(FamilySchema table) {
    return (int) table.identityNames().stream().takeWhile(this::lists).count();
  }
}
