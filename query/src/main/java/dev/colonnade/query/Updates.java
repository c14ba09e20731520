package dev.colonnade.query;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Condition;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs one UPDATE. */
final class Updates {
  private final Statement.Update update;
  private final Layout layout;
  private final FamilySchema family;
  private final Literals literals;

  Updates(Statement.Update update, Layout layout, Literals literals) {
    this.update = update;
    this.layout = layout;
    this.family = layout.schema();
    this.literals = literals;
  }

  Result.Done run(Database database) {
    Where where = new Where(update.where(), family);
    if (!where.identifiesOne(family)) {
      throw update
          .family()
          .place()
          .error(
              "an UPDATE changes one record, and WHERE must name it",
              "give = for each of "
                  + Wording.list(family.identityNames())
                  + "; test other fields with IF");
    }
    List<Object> identity =
        Lists.transform(Selections.of(where, family, literals).equalities(), only -> only.get(0));
    Map<Integer, Function<StoredRecord, @Nullable Object>> changes = assignments();
    List<Predicate<StoredRecord>> tests =
        (update.guard() == null ? List.<Condition>of() : update.guard().conditions())
            .stream().map(this::compile).toList();
    return database.write(
        writer -> {
          Layout present = writer.confirm(layout);
          if (update.guard() != null
              && update.guard().conditions().isEmpty()
              && writer.find(present, identity) == null) {
            return new Result.Done(0, "not applied: there is no such record", true);
          }
          StoredRecord changed =
              writer.update(
                  present,
                  identity,
                  old ->
                      tests.stream().allMatch(test -> test.test(old)) ? apply(changes, old) : null);
          return changed != null
              ? new Result.Done(1, "updated 1 record", false)
              : new Result.Done(0, "not applied: the IF condition is false", true);
        });
  }

  private Tuple apply(
      Map<Integer, Function<StoredRecord, @Nullable Object>> changes, StoredRecord old) {
    Tuple value = old.value();
    for (Map.Entry<Integer, Function<StoredRecord, @Nullable Object>> change : changes.entrySet()) {
      value = value.with(change.getKey() - layout.identitySize(), change.getValue().apply(old));
    }
    return value;
  }

  private Map<Integer, Function<StoredRecord, @Nullable Object>> assignments() {
    Map<Integer, Function<StoredRecord, @Nullable Object>> changes = new LinkedHashMap<>();
    for (Statement.Assignment assignment : update.assignments()) {
      Identifier name = assignment.field();
      int position = name.place().check(() -> family.indexOf(name.name()));
      Field field = layout.fields().get(position);
      if (position < layout.identitySize() || field.equals(FamilySchema.EXTRAS)) {
        throw name.place()
            .error(
                "'" + name + "' is not a field of VALUE, so it cannot be updated",
                "DELETE the record and INSERT it anew; or keep the field in VALUE, and sort by it"
                    + " in a view");
      }
      Expression expression = assignment.value();
      Function<StoredRecord, @Nullable Object> value =
          expression instanceof Literal literal
              ? constant(literals.read(literal, field))
              : compile(expression, field.type());
      if (changes.put(
              position,
              old ->
                  expression
                      .place()
                      .check(() -> field.accept(Numbers.narrowFor(field.type(), value.apply(old)))))
          != null) {
        throw name.place().error("'" + name + "' is set twice", "keep one");
      }
    }
    return changes;
  }

  /** A fraction is read as a decimal where the result goes into an exact field, so 0.1 is 0.1. */
  private Function<StoredRecord, @Nullable Object> compile(
      Expression expression, FieldType target) {
    if (expression instanceof Expression.FieldValue reference) {
      int position = reference.place().check(() -> family.indexOf(reference.field().name()));
      return old -> old.get(position);
    } else if (expression instanceof Literal literal) {
      boolean exact = target.kind() == Kind.DECIMAL || target.kind() == Kind.INTEGER;
      return constant(
          exact
              ? literals.read(
                  literal, Field.nullable(Name.of("operand"), FieldType.named("DecimalType")))
              : literals.read(literal));
    }
    Expression.Arithmetic arithmetic = (Expression.Arithmetic) expression;
    List<Function<StoredRecord, @Nullable Object>> operands =
        arithmetic.operands().stream().map(each -> compile(each, target)).toList();
    return old -> {
      Number result = number(operands.get(0).apply(old), arithmetic.operands().get(0));
      for (int i = 1; i < operands.size(); i++) {
        result =
            Numbers.apply(
                result,
                arithmetic.operators().charAt(i - 1),
                number(operands.get(i).apply(old), arithmetic.operands().get(i)));
      }
      return result;
    };
  }

  private static Number number(@Nullable Object value, Expression operand) {
    if (value instanceof Number number) {
      return number;
    }
    throw operand
        .place()
        .error(
            "arithmetic needs a number, and this is " + Values.describe(value),
            value == null ? "SET it to a number first" : null);
  }

  private static Function<StoredRecord, @Nullable Object> constant(@Nullable Object value) {
    return old -> value;
  }

  /** As in CQL, = NULL and != NULL test for null; no other comparison with null is true. */
  private Predicate<StoredRecord> compile(Condition condition) {
    Place place = condition.field().place();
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
