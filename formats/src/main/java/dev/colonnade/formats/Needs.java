package dev.colonnade.formats;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.formats.cells.Usage;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Signature;
import dev.colonnade.values.Name;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What statements need of the fields of a file. That decides which columns are read, and whether a
 * doubt about the type of one could change the answer. Immutable.
 */
public final class Needs {
  /** The values of all the fields, and no more. */
  public static final Needs ALL = new Needs(Map.of(), Usage.SHOWN);

  private final Map<Name, Usage> named;
  private final Usage others;

  private Needs(Map<Name, Usage> named, Usage others) {
    this.named = named;
    this.others = others;
  }

  /**
   * Returns what a SELECT needs of the file that it calls {@code alias}. If that is null it may be
   * any file, and the names of selectors are not taken for fields.
   */
  public static Needs of(Select select, @Nullable Name alias) {
    Walk walk = new Walk(select, alias);
    select.expressions().forEach(each -> walk.visit(each, Usage.NAMED));
    select.groupBy().forEach(each -> walk.visitKey(each, Usage.NAMED));
    select.orderBy().forEach(each -> walk.visitKey(each.value(), Usage.ORDERED));
    select.joins().forEach(join -> join.using().forEach(field -> walk.use(field, Usage.MATCHED)));
    return new Needs(walk.named, walk.others);
  }

  /** Returns what both need. */
  public Needs and(Needs other) {
    Map<Name, Usage> both = new LinkedHashMap<>(named);
    other.named.forEach((field, usage) -> both.merge(field, usage, Comparators::max));
    return new Needs(both, Comparators.max(others, other.others));
  }

  /** Returns the fields that are named, of this file or of anything else. */
  public Set<Name> named() {
    return Collections.unmodifiableSet(named.keySet());
  }

  Usage usageOf(Name field) {
    return Comparators.max(others, named.getOrDefault(field, Usage.NONE));
  }

  /** Passes the usage of each expression down to the fields in it. */
  private static final class Walk {
    private final Select select;
    private final @Nullable Name alias;
    private final Map<Name, Expression> aliased = new HashMap<>();
    private final Map<Name, Usage> named = new LinkedHashMap<>();
    private Usage others;

    Walk(Select select, @Nullable Name alias) {
      this.select = select;
      this.alias = alias;
      select.selectors().stream()
          .filter(each -> each.alias() != null)
          .forEach(each -> aliased.put(requireNonNull(each.alias()).name(), each.value()));
      boolean hasStar =
          select.selectors().stream().anyMatch(each -> each.value() instanceof Expression.Star);
      this.others = hasStar ? Usage.SHOWN : Usage.NONE;
    }

    /**
     * A key of a sort or a group may give a selector by its number, and a * may be any of those.
     */
    void visitKey(Expression key, Usage usage) {
      if (!(key instanceof Literal literal)) {
        visit(key, usage);
      } else if (others == Usage.NONE
          && literal instanceof Literal.Numeric
          && Literals.CONSTANT.read(literal) instanceof Long number
          && number >= 1
          && number <= select.selectors().size()) {
        visit(select.selectors().get(number.intValue() - 1).value(), usage);
      } else if (others != Usage.NONE) {
        others = Comparators.max(others, usage);
        select.selectors().forEach(each -> visit(each.value(), usage));
      }
    }

    void visit(Expression expression, Usage usage) {
      if (expression instanceof Expression.FieldValue value) {
        Name name = value.field().name();
        // An alias is taken out meanwhile, as its own expression may name a field of that name.
        Expression selected = value.field().qualifier() == null ? aliased.remove(name) : null;
        if (selected == null || alias != null) {
          use(value.field(), usage);
        }
        if (selected != null) {
          visit(selected, usage);
          aliased.put(name, selected);
        }
      }
      if (expression instanceof Expression.Invocation call) {
        visitCall(call, usage);
      } else {
        Usage inner = usageWithin(expression, usage);
        expression.operands().forEach(operand -> visit(operand, inner));
      }
    }

    private void visitCall(Expression.Invocation call, Usage outer) {
      List<Expression> values = call.values();
      Signature signature =
          Iterables.find(call.signatures(), each -> each.takes(values.size()), null);
      for (int i = 0; i < values.size(); i++) {
        visit(values.get(i), signature == null ? outer : usageOf(signature.parameter(i), outer));
      }
      call.order().forEach(each -> visit(each.value(), Usage.ORDERED));
      Stream.ofNullable(call.filter()).forEach(each -> visit(each, Usage.NAMED));
      if (call.window() != null) {
        call.window().partition().forEach(each -> visit(each, Usage.NAMED));
        call.window().order().forEach(each -> visit(each.value(), Usage.ORDERED));
      }
    }

    private static Usage usageOf(Parameter parameter, Usage outer) {
      return switch (parameter) {
        case NUMBER, AMOUNT, WHOLE -> Usage.AS_NUMBER;
        case TIME, DATE, TIME_OF_DAY, INTERVAL -> Usage.AS_TIME;
        case ORDERED -> Comparators.max(outer, Usage.ORDERED);
        case ALIKE -> outer;
        case TEXT, SINGLE -> Comparators.min(outer, Usage.ORDERED);
        case ELEMENT, KEY -> Usage.MATCHED;
        case ANY, CONDITION, ZONE, COLLECTION, MAP, MEMBERS -> Usage.NAMED;
      };
    }

    void use(Identifier field, Usage usage) {
      if (alias == null || field.qualifier() == null || field.qualifier().equals(alias)) {
        named.merge(field.name(), usage, Comparators::max);
      }
    }

    private static Usage usageWithin(Expression expression, Usage outer) {
      boolean hasNumber =
          expression.operands().stream().anyMatch(Literal.Numeric.class::isInstance);
      if (expression instanceof Expression.Operation operation) {
        return switch (operation.syntax()) {
          case EQUAL, NOT_EQUAL, IS_DISTINCT, IN, IN_PARAMETER ->
              hasNumber ? Usage.AS_NUMBER : Usage.MATCHED;
          case LESS, AT_MOST, GREATER, AT_LEAST, BETWEEN ->
              hasNumber ? Usage.AS_NUMBER : Usage.ORDERED;
          case NEGATE -> Usage.AS_NUMBER;
          case IS_NULL, LIKE, ILIKE, CONTAINS, CONTAINS_KEY, ELEMENT -> Usage.NAMED;
          default -> outer;
        };
      } else if (expression instanceof Expression.Arithmetic) {
        return expression.operands().stream()
                .anyMatch(
                    each ->
                        each instanceof Expression.Cast cast
                            && cast.type().matches("interval|date|timestamp"))
            ? Usage.AS_TIME
            : Usage.AS_NUMBER;
      }
      return expression instanceof Expression.Cast ? Usage.NAMED : outer;
    }
  }
}
