package dev.colonnade.internal.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.ImmutableIntArray;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.LikePattern;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.expression.ValueSet;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.values.FieldType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored form of expressions: values in one list, each part after those inside it. */
final class ExprFormat {
  private ExprFormat() {}

  static final class Writer {
    final List<@Nullable Object> values = new ArrayList<>();

    void add(@Nullable Object... some) {
      Collections.addAll(values, some);
    }

    <T> void list(List<T> items, Consumer<T> each) {
      add((long) items.size());
      items.forEach(each);
    }

    void exprs(List<Expr> exprs) {
      list(exprs, this::expr);
    }

    void optional(@Nullable Expr expr) {
      exprs(Stream.ofNullable(expr).toList());
    }

    void aggregate(Aggregate aggregate) {
      add(aggregate.function().name());
      optional(aggregate.argument());
      add(aggregate.distinct(), (long) aggregate.position());
    }

    void type(FieldType type) {
      add(type.name(), type.collation().orElse(null));
    }

    void expr(Expr expr) {
      type(expr.type());
      exprs(expr.operands());
      if (expr instanceof Expr.Column column) {
        add("column", (long) column.position());
      } else if (expr instanceof Expr.Arithmetic arithmetic) {
        add("arithmetic", arithmetic.operators());
      } else if (expr instanceof Expr.Call call) {
        add("call", call.operator().name());
      } else if (expr instanceof Expr.Comparison comparison) {
        add("comparison", comparison.relation().name());
        list(comparison.orders(), order -> type(order.type()));
      } else {
        constant(((Expr.Constant) expr).value());
      }
    }

    private void constant(@Nullable Object value) {
      if (value instanceof ValueSet set) {
        add("set");
        list(set.members(), values::add);
        add(set.hasNull());
      } else if (value instanceof LikePattern pattern) {
        add("pattern");
        list(pattern.items().asList(), item -> add((long) item));
      } else {
        add("constant", value);
      }
    }
  }

  record Reader(Iterator<@Nullable Object> values) {
    private Object value() {
      return requireNonNull(values.next());
    }

    String text() {
      return (String) value();
    }

    int number() {
      return Math.toIntExact((Long) value());
    }

    boolean flag() {
      return (Boolean) value();
    }

    <T> List<T> list(Supplier<T> each) {
      List<T> items = new ArrayList<>();
      for (int left = number(); left > 0; left--) {
        items.add(each.get());
      }
      return items;
    }

    List<Expr> exprs() {
      return list(this::expr);
    }

    @Nullable Expr optional() {
      return Iterables.getFirst(exprs(), null);
    }

    FieldType type() {
      FieldType type = FieldType.named(text());
      return values.next() instanceof String collation ? type.collate(collation) : type;
    }

    Aggregate aggregate() {
      return new Aggregate(Aggregate.Function.valueOf(text()), optional(), flag(), number());
    }

    Expr expr() {
      FieldType type = type();
      List<Expr> operands = exprs();
      int half = operands.size() / 2;
      String kind = text();
      return switch (kind) {
        case "column" -> new Expr.Column(number(), type);
        case "arithmetic" -> new Expr.Arithmetic(operands, text(), type);
        case "call" -> new Expr.Call(Operator.valueOf(text()), operands, type);
        case "comparison" ->
            new Expr.Comparison(
                ComparisonOperator.valueOf(text()),
                operands.subList(0, half),
                operands.subList(half, operands.size()),
                list(() -> new ValueOrder(type())));
        case "set" -> new Expr.Constant(set(type), type);
        case "pattern" ->
            new Expr.Constant(new LikePattern(ImmutableIntArray.copyOf(list(this::number))), type);
        case "constant" -> new Expr.Constant(values.next(), type);
        default -> throw new IllegalArgumentException("no expression is a " + kind);
      };
    }

    private ValueSet set(FieldType type) {
      List<@Nullable Object> members = new ArrayList<>(list(this::value));
      if (flag()) {
        members.add(null);
      }
      return new ValueSet(new ValueOrder(type), members);
    }
  }
}
