package dev.colonnade.query;

import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Condition;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The conditions after IF. As in CQL, = NULL and != NULL test for null; no other comparison with
 * null is true.
 */
final class RecordConditions implements Predicate<StoredRecord> {
  private final Layout layout;
  private final FamilySchema family;
  private final Literals literals;
  private final List<Predicate<StoredRecord>> tests;

  RecordConditions(List<Condition> conditions, Layout layout, Literals literals) {
    this.layout = layout;
    this.family = layout.schema();
    this.literals = literals;
    this.tests = conditions.stream().map(this::compile).toList();
  }

  @Override
  public boolean test(StoredRecord record) {
    return tests.stream().allMatch(test -> test.test(record));
  }

  /**
   * Changes those of the records that pass, and says what came of it. {@code done} is the verb for
   * that.
   */
  Result.Done applyTo(Iterator<StoredRecord> records, String done, Consumer<StoredRecord> change) {
    long changed = 0;
    long left = 0;
    while (records.hasNext()) {
      StoredRecord record = records.next();
      if (test(record)) {
        change.accept(record);
        changed++;
      } else {
        left++;
      }
    }
    if (changed == 0) {
      return new Result.Done(
          0,
          left == 0
              ? "not applied: there is no such record"
              : "not applied: the IF condition is false",
          /* isNews= */ true);
    }
    String rest =
        left == 0 ? "" : "; the IF condition is false for " + Wording.number(left) + " more";
    return new Result.Done(
        changed, done + " " + Wording.count(changed, "record") + rest, /* isNews= */ false);
  }

  private Predicate<StoredRecord> compile(Condition condition) {
    Place place = condition.field().place();
    if (condition.field().qualifier() != null
        && !condition.field().qualifier().equals(family.name().name())) {
      throw place.error(
          "a condition tests the stored record", "name a field of '" + family.name().name() + "'");
    }
    int position = place.check(() -> family.indexOf(condition.field().name()));
    Field declared = layout.fields().get(position);
    Field field = Field.nullable(declared.name(), declared.type());
    List<@Nullable Object> given =
        condition.values().stream().map(literal -> literals.read(literal, field)).toList();
    Comparator<Object> order = Numbers.orderOf(field.type());
    BiPredicate<@Nullable Object, @Nullable Object> equal =
        (a, b) ->
            (a == null || b == null || order == null)
                ? Objects.equals(a, b)
                : order.compare(a, b) == 0;
    Condition.Operator operator = condition.operator();
    IntPredicate wanted;
    switch (operator) {
      case IS_NULL, IS_NOT_NULL -> {
        return old -> (old.get(position) == null) == (operator == Condition.Operator.IS_NULL);
      }
      case EQUAL, IN, NOT_EQUAL -> {
        return old ->
            given.stream().anyMatch(each -> equal.test(old.get(position), each))
                != (operator == Condition.Operator.NOT_EQUAL);
      }
      case LESS -> wanted = sign -> sign < 0;
      case AT_MOST -> wanted = sign -> sign <= 0;
      case GREATER -> wanted = sign -> sign > 0;
      case AT_LEAST -> wanted = sign -> sign >= 0;
      default -> throw place.error("IF cannot test " + operator, "use a comparison, IN or IS NULL");
    }
    if (order == null) {
      throw place.error(
          "'" + field.name() + "' is " + field.type() + ", which has no order",
          "test it with = or !=");
    }
    return old -> {
      Object value = old.get(position);
      Object bound = given.get(0);
      return value != null && bound != null && wanted.test(order.compare(value, bound));
    };
  }
}
