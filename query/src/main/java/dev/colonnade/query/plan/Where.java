package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Condition;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The conditions of a WHERE, by field, in the order in which the fields were first named. */
public final class Where {
  /**
   * What one field must be: among {@code values}, or else between the bounds, of which an {@code IS
   * NOT NULL} has neither. A LIKE is both bounds.
   */
  public record Restriction(
      @Nullable List<Literal> values, @Nullable Condition lower, @Nullable Condition upper) {}

  private final List<Condition> conditions;
  private final Map<Name, Restriction> restrictions = new LinkedHashMap<>();

  /**
   * Sorts out conditions on the fields of {@code family}.
   *
   * @throws ScriptException if one names no field, or could be no part of a slice
   */
  public Where(List<Condition> conditions, FamilySchema family) {
    this.conditions = conditions;
    for (Condition condition : conditions) {
      Place place = condition.field().place();
      Field field = place.check(() -> family.field(condition.field().name()));
      if (condition.operator() != Condition.Operator.IS_NOT_NULL) {
        checkSliceable(condition, field);
        restrictions.put(field.name(), narrow(restrictions.get(field.name()), condition));
      } else if (field.nullable()) {
        restrictions.putIfAbsent(field.name(), new Restriction(null, null, null));
      }
    }
  }

  private static void checkSliceable(Condition condition, Field field) {
    Place place = condition.field().place();
    Condition.Operator operator = condition.operator();
    FieldType type = field.type();
    if (operator == Condition.Operator.NOT_EQUAL || operator == Condition.Operator.IS_NULL) {
      throw place.error(
          "WHERE cannot test " + operator + ", because that is not a slice",
          "use =, IN, <, <=, >, >=, BETWEEN or LIKE");
    } else if (operator == Condition.Operator.LIKE && !type.isPlainText()) {
      throw place.error(
          "LIKE needs text with no collation, and '" + field.name() + "' is " + type,
          "use a range");
    }
    condition.values().forEach(value -> checkValue(operator, value));
  }

  /**
   * Refuses a value that makes no slice with its operator. A {@code ?} passes, to be checked once
   * it is given.
   */
  public static void checkValue(Condition.Operator operator, Literal value) {
    if (value instanceof Literal.Constant constant && constant.value() == null) {
      throw value
          .place()
          .error("nothing compares with NULL", "a key or a column name is never null");
    } else if (operator == Condition.Operator.LIKE
        && value instanceof Literal.Text pattern
        && (pattern.text().isEmpty()
            || pattern.text().indexOf('%') != pattern.text().length() - 1)) {
      throw value
          .place()
          .error(
              "LIKE takes a prefix and then one %",
              "write 'prefix%'; any other pattern is not a slice");
    }
  }

  private static Restriction narrow(@Nullable Restriction known, Condition condition) {
    Condition lower = known == null ? null : known.lower();
    Condition upper = known == null ? null : known.upper();
    Condition.Operator operator = condition.operator();
    boolean setsLower =
        operator != Condition.Operator.LESS && operator != Condition.Operator.AT_MOST;
    boolean setsUpper =
        operator != Condition.Operator.GREATER && operator != Condition.Operator.AT_LEAST;
    if ((known != null && known.values() != null)
        || (setsLower && lower != null)
        || (setsUpper && upper != null)) {
      throw condition
          .field()
          .place()
          .error(
              "'" + condition.field() + "' is restricted twice",
              "give it one = or IN, or a lower and an upper bound");
    }
    return operator == Condition.Operator.EQUAL || operator == Condition.Operator.IN
        ? new Restriction(condition.values(), null, null)
        : new Restriction(null, setsLower ? condition : lower, setsUpper ? condition : upper);
  }

  /** Returns the restricted fields. */
  public Set<Name> fields() {
    return Collections.unmodifiableSet(restrictions.keySet());
  }

  /** Returns the restriction of one of the {@link #fields}. */
  public Restriction on(Name field) {
    return requireNonNull(restrictions.get(field));
  }

  /** Returns whether the field is tested by = or IN. */
  public boolean lists(Name field) {
    return restrictions.containsKey(field) && on(field).values() != null;
  }

  /** Returns whether the field can have just one value. */
  public boolean fixes(Name field) {
    return lists(field) && requireNonNull(on(field).values()).size() == 1;
  }

  /** Returns the fields that are tested by a range. */
  List<Name> ranges() {
    return fields().stream().filter(field -> !lists(field)).toList();
  }

  /** Returns whether this fixes the whole identity of {@code layout}, and tests nothing else. */
  public boolean identifiesOne(FamilySchema layout) {
    return restrictions.size() == layout.identity().size()
        && layout.identity().stream().allMatch(field -> fixes(field.name()));
  }

  /** Returns how many leading identity fields of {@code layout} are tested by = or IN. */
  public int listedPrefix(FamilySchema layout) {
    return (int) layout.identity().stream().takeWhile(field -> lists(field.name())).count();
  }

  /** Returns why this is no slice of {@code layout}, or null if it is one. */
  public @Nullable String obstacleIn(FamilySchema layout) {
    List<Name> order = layout.identityNames();
    int listed = listedPrefix(layout);
    for (Name field : fields()) {
      if (!order.contains(field)) {
        return "it is not sorted by '" + field + "'";
      } else if (layout.indexOf(field) > listed) {
        return "a test of '"
            + field
            + "' needs = or IN on '"
            + order.get(listed)
            + "', which comes before it";
      }
    }
    return null;
  }

  /** Returns the conditions on these fields, as they were written. */
  public List<Condition> conditionsOn(List<KeyField> some) {
    ListMultimap<Name, Condition> byField =
        Multimaps.index(conditions, each -> each.field().name());
    return some.stream().flatMap(field -> byField.get(field.name()).stream()).toList();
  }
}
