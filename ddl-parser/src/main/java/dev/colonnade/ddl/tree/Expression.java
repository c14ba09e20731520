package dev.colonnade.ddl.tree;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Registry;
import dev.colonnade.internal.expression.Signature;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.WindowFunction;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that stands for a value, as it was written. */
public sealed interface Expression
    permits Literal,
        Expression.FieldValue,
        Expression.Star,
        Expression.Arithmetic,
        Expression.Operation,
        Expression.Cast,
        Expression.Invocation,
        Expression.RankCall,
        Expression.Subquery {
  /** Returns where it was written. */
  Place place();

  /** Returns the expressions directly inside it. */
  default List<Expression> operands() {
    return List.of();
  }

  /** Returns it and all that is inside it, in the order in which they were written. */
  default Stream<Expression> parts() {
    return Streams.stream(
        Traverser.<Expression>forTree(Expression::operands).depthFirstPreOrder(this));
  }

  /** Returns every mention of a field. */
  default Stream<Identifier> fields() {
    return parts().filter(FieldValue.class::isInstance).map(each -> ((FieldValue) each).field());
  }

  /** Returns it with another expression in place of each part that has no operands. */
  default Expression withLeaves(UnaryOperator<Expression> change) {
    return replacing(
        part ->
            part.operands().isEmpty() && !(part instanceof Invocation) ? change.apply(part) : null);
  }

  /**
   * Returns it with each outermost part for which {@code change} has another replaced by that one.
   */
  default Expression replacing(Function<Expression, @Nullable Expression> change) {
    Expression other = change.apply(this);
    if (other != null) {
      return other;
    }
    List<Expression> changed = operands().stream().map(each -> each.replacing(change)).toList();
    if (this instanceof Arithmetic arithmetic) {
      return new Arithmetic(changed, arithmetic.operators(), place());
    } else if (this instanceof Operation operation) {
      return new Operation(operation.syntax(), changed, place());
    } else if (this instanceof Invocation call) {
      return call.withOperands(changed);
    } else if (this instanceof Cast cast) {
      return new Cast(changed.get(0), cast.type(), cast.sizes(), place());
    }
    return this;
  }

  /** Returns whether it is a call of an aggregate function. */
  default boolean isAggregate() {
    return this instanceof Invocation call
        && call.window() == null
        && Aggregate.Function.named(call.function().folded()).isPresent();
  }

  /** Returns whether it is a subquery that gives one value, or an EXISTS or an IN of one. */
  default boolean isSubquery() {
    return this instanceof Subquery
        || Syntax.EXISTS.isFormOf(this)
        || Syntax.IN_SELECT.isFormOf(this);
  }

  /** Returns it with other names for its fields. */
  default Expression withFields(UnaryOperator<Identifier> change) {
    return withLeaves(
        leaf ->
            leaf instanceof FieldValue value ? new FieldValue(change.apply(value.field())) : leaf);
  }

  /** The value of a field of the record at hand. */
  record FieldValue(Identifier field) implements Expression {
    @Override
    public Place place() {
      return field.place();
    }
  }

  /** The {@code *} of {@code SELECT *}, {@code SELECT family.*} or {@code count(*)}. */
  record Star(@Nullable Name qualifier, Place place) implements Expression {}

  /**
   * Operands from left to right, with {@code +} or {@code -}, or else {@code *}, {@code /} or
   * {@code %}, between each two.
   */
  record Arithmetic(List<Expression> operands, String operators, Place place)
      implements Expression {}

  /** Any other operator. */
  record Operation(Syntax syntax, List<Expression> operands, Place place) implements Expression {}

  /**
   * CAST, or text after the name of a type, as in {@code DATE '2010-12-31'}. {@code INTERVAL '3'
   * DAY} has the text "3 day".
   *
   * @param type its words in lower case, such as "double precision"
   * @param sizes the numbers in parentheses after it
   */
  record Cast(Expression operand, String type, List<Integer> sizes, Place place)
      implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(operand);
    }
  }

  /** A SELECT in parentheses. What is inside it is none of its {@link #parts}. */
  record Subquery(Select select, Place place) implements Expression {}

  /**
   * A function, an aggregate or a window function. {@code extract(year FROM d)} has the text "year"
   * as its first argument.
   *
   * @param order the ORDER BY after the arguments, or in WITHIN GROUP
   * @param filter the condition in FILTER
   * @param window what follows OVER
   */
  record Invocation(
      Name function,
      boolean distinct,
      List<Expression> arguments,
      List<Select.Ordering> order,
      boolean withinGroup,
      @Nullable Expression filter,
      @Nullable Window window,
      Place place)
      implements Expression {
    /** A call with nothing after its arguments. */
    public Invocation(Name function, boolean distinct, List<Expression> arguments, Place place) {
      this(function, distinct, arguments, List.of(), false, null, null, place);
    }

    /** Returns its arguments, and then the expressions of all that follows those. */
    @Override
    public List<Expression> operands() {
      List<Expression> all = new ArrayList<>(arguments);
      order.forEach(each -> all.add(each.value()));
      Stream.ofNullable(filter).forEach(all::add);
      if (window != null) {
        all.addAll(window.partition());
        window.order().forEach(each -> all.add(each.value()));
      }
      return all;
    }

    /** Returns the same call with another FILTER, or none. */
    public Invocation withFilter(@Nullable Expression other) {
      return new Invocation(
          function, distinct, arguments, order, withinGroup, other, window, place);
    }

    private Invocation withOperands(List<Expression> others) {
      Iterator<Expression> next = others.iterator();
      return new Invocation(
          function,
          distinct,
          arguments.stream().map(unused -> next.next()).toList(),
          order.stream().map(each -> each.of(next.next())).toList(),
          withinGroup,
          filter == null ? null : next.next(),
          window == null
              ? null
              : new Window(
                  window.partition().stream().map(unused -> next.next()).toList(),
                  window.order().stream().map(each -> each.of(next.next())).toList(),
                  window.frame()),
          place);
    }

    /** Returns the arguments as its signature lists them: with WITHIN GROUP, those come first. */
    public List<Expression> values() {
      return withinGroup
          ? Stream.concat(order.stream().map(Select.Ordering::value), arguments.stream()).toList()
          : arguments;
    }

    /** Returns the ways in which its function can be called. */
    public List<Signature> signatures() {
      return SIGNATURES.get(function.folded());
    }

    /** Of all functions by their names, but for those that make a {@link Literal}. */
    public static final ImmutableListMultimap<String, Signature> SIGNATURES = allSignatures();

    /** The names of {@link #SIGNATURES}. */
    public static final ImmutableList<String> NAMES = SIGNATURES.keySet().asList();

    private static ImmutableListMultimap<String, Signature> allSignatures() {
      ImmutableListMultimap.Builder<String, Signature> all = ImmutableListMultimap.builder();
      Streams.concat(
              Stream.of(Aggregate.Function.values()).map(Aggregate.Function::signature),
              Stream.of(WindowFunction.values()).map(WindowFunction::signature),
              // The binder turns these into other expressions.
              Stream.of(
                  Signature.of("writetime()"),
                  Signature.of("ttl()"),
                  Signature.of("nullif(a, b)", Parameter.ALIKE, Parameter.ALIKE)))
          .forEach(each -> all.put(each.name(), each));
      for (String name : Registry.names()) {
        all.putAll(name, Lists.transform(Registry.overloads(name), Operator::signature));
      }
      return all.build();
    }
  }

  /**
   * {@code rank}, {@code dense_rank} or {@code percent_rank}, with no OVER.
   *
   * @param view what stands in its parentheses, if anything
   */
  record RankCall(Name function, @Nullable Reference view, Place place) implements Expression {}
}
