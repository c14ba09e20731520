package dev.colonnade.formats;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.formats.cells.Usage;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Signature;
import dev.colonnade.values.Name;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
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
    for (Select each : select.selects().toList()) {
      each.expressions().forEach(value -> walk.visit(value, Usage.NAMED));
      each.groupBy().forEach(key -> walk.visitKey(each, key, Usage.NAMED));
      each.orderBy().forEach(key -> walk.visitKey(each, key.value(), Usage.ORDERED));
      each.joins().forEach(join -> join.using().forEach(field -> walk.use(field, Usage.MATCHED)));
    }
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
    private final @Nullable Name alias;

    /**
     * Whether a qualifier tells the file's fields from others. Through a subquery, they go by any.
     */
    private final boolean isFlat;

    /** What each name can stand for, in any SELECT of the statement. */
    private final ListMultimap<Name, Expression> aliased = ArrayListMultimap.create();

    private final Set<List<Object>> followed = new HashSet<>();
    private final Deque<Name> following = new ArrayDeque<>();
    private final Map<Name, Usage> named = new LinkedHashMap<>();
    private Usage others = Usage.NONE;

    Walk(Select statement, @Nullable Name alias) {
      this.alias = alias;
      this.isFlat = statement.isFlat();
      for (Select select : statement.selects().toList()) {
        select.selectors().stream()
            .filter(each -> each.alias() != null)
            .forEach(each -> aliased.put(requireNonNull(each.alias()).name(), each.value()));
        select
            .with()
            .forEach(
                each -> rename(each.select(), Lists.transform(each.fields(), Identifier::name)));
        Stream.ofNullable(select.source()).flatMap(From::parts).forEach(this::noteNames);
        others = hasStar(select) ? Usage.SHOWN : others;
      }
    }

    private void noteNames(From part) {
      if (part instanceof From.Derived derived) {
        rename(derived.select(), Lists.transform(derived.fields(), Identifier::name));
      } else if (part instanceof From.Compound compound) {
        List<@Nullable Name> names = new ArrayList<>();
        operandsOf(compound.operands().get(0))
            .get(0)
            .selectors()
            .forEach(each -> names.add(nameOf(each)));
        compound.operands().forEach(each -> rename(each, names));
      }
    }

    private static @Nullable Name nameOf(Select.Selector selector) {
      return selector.alias() != null
          ? selector.alias().name()
          : selector.value() instanceof Expression.FieldValue value ? value.field().name() : null;
    }

    private void rename(Select select, List<@Nullable Name> names) {
      for (Select operand : operandsOf(select)) {
        for (int i = 0; i < Math.min(names.size(), operand.selectors().size()); i++) {
          if (names.get(i) != null) {
            aliased.put(names.get(i), operand.selectors().get(i).value());
          }
        }
      }
    }

    /**
     * Returns the SELECTs that give the results of one: itself, or the operands of its set
     * operation.
     */
    private static List<Select> operandsOf(Select select) {
      return select.source() instanceof From.Compound compound
          ? compound.operands().stream().flatMap(each -> operandsOf(each).stream()).toList()
          : List.of(select);
    }

    private static boolean hasStar(Select select) {
      return !(select.source() instanceof From.Compound)
          && select.selectors().stream().anyMatch(each -> each.value() instanceof Expression.Star);
    }

    /**
     * A key of a sort or a group may give a selector by its number, and a * may be any of those.
     */
    void visitKey(Select select, Expression key, Usage usage) {
      if (!(key instanceof Literal literal)) {
        visit(key, usage);
        return;
      }
      for (Select operand : operandsOf(select)) {
        if (hasStar(operand)) {
          operand.selectors().forEach(each -> visit(each.value(), usage));
          others = Comparators.max(others, usage);
        } else if (literal instanceof Literal.Numeric
            && Literals.CONSTANT.read(literal) instanceof Long number
            && number >= 1
            && number <= operand.selectors().size()) {
          visit(operand.selectors().get(number.intValue() - 1).value(), usage);
        }
      }
    }

    void visit(Expression expression, Usage usage) {
      if (expression instanceof Expression.FieldValue value) {
        Name name = value.field().name();
        List<Expression> selected =
            value.field().qualifier() == null || !isFlat ? aliased.get(name) : List.of();
        // The expression of an alias may name a field of that name.
        boolean isNew = !selected.isEmpty() && followed.add(List.of(name, usage));
        if (selected.isEmpty() || alias != null || !isFlat || following.contains(name)) {
          use(value.field(), usage);
        }
        if (isNew) {
          following.push(name);
          selected.forEach(each -> visit(each, usage));
          following.pop();
        }
      } else if (expression instanceof Expression.Subquery subquery) {
        operandsOf(subquery.select())
            .forEach(operand -> operand.selectors().forEach(each -> visit(each.value(), usage)));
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
      if (alias == null
          || !isFlat
          || field.qualifier() == null
          || field.qualifier().equals(alias)) {
        named.merge(field.name(), usage, Comparators::max);
      }
    }

    private static Usage usageWithin(Expression expression, Usage outer) {
      boolean hasNumber =
          expression.operands().stream().anyMatch(Literal.Numeric.class::isInstance);
      if (expression instanceof Expression.Operation operation) {
        return switch (operation.syntax()) {
          case EQUAL, NOT_EQUAL, IS_DISTINCT, IN, IN_PARAMETER, IN_SELECT ->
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
