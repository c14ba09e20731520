package dev.colonnade.ddl.tree;

import com.google.common.collect.Streams;
import dev.colonnade.internal.operator.SetOperator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What follows FROM, as it was written. */
public sealed interface From {
  /** Returns what it is made of, from left to right, but for what a subquery has. */
  default Stream<From> parts() {
    return Stream.of(this);
  }

  /** Returns it with each of its own expressions changed. */
  default From withExpressions(UnaryOperator<Expression> change) {
    return this;
  }

  /** Returns it with each of its parts that is no join changed. */
  default From withLeaves(UnaryOperator<From> change) {
    return change.apply(this);
  }

  /** A family, a view or a file. */
  record Table(Reference name, @Nullable Identifier alias) implements From {
    /** Returns what qualifies its fields. */
    public Identifier label() {
      return alias != null ? alias : new Identifier(name.name(), name.place());
    }
  }

  /** A name that WITH gave. */
  record Common(Identifier name, @Nullable Identifier alias) implements From {}

  /** A subquery. {@code fields} rename the first of its own. */
  record Derived(Select select, @Nullable Identifier alias, List<Identifier> fields)
      implements From {}

  /** The elements of a collection. {@code fields} name them, or a map's keys and values. */
  record Unnest(Expression collection, @Nullable Identifier alias, List<Identifier> fields)
      implements From {
    @Override
    public From withExpressions(UnaryOperator<Expression> change) {
      return new Unnest(change.apply(collection), alias, fields);
    }
  }

  /**
   * Two tables. Unless it is a comma or a CROSS JOIN, it has either {@code using} or {@code on}.
   */
  record Join(Kind kind, From left, From right, List<Identifier> using, List<Expression> on)
      implements From {
    /** The word before JOIN, or the comma in its place. */
    public enum Kind {
      COMMA,
      CROSS,
      INNER,
      LEFT,
      RIGHT,
      FULL
    }

    @Override
    public Stream<From> parts() {
      return Streams.concat(left.parts(), right.parts(), Stream.of(this));
    }

    @Override
    public From withExpressions(UnaryOperator<Expression> change) {
      return new Join(
          kind,
          left.withExpressions(change),
          right.withExpressions(change),
          using,
          on.stream().map(change).toList());
    }

    @Override
    public From withLeaves(UnaryOperator<From> change) {
      return new Join(kind, left.withLeaves(change), right.withLeaves(change), using, on);
    }
  }

  /**
   * SELECTs with UNION, INTERSECT or EXCEPT between each two. The SELECT that has it as its source
   * selects {@code *}, and has the ORDER BY and the limits that follow the last.
   */
  record Compound(SetOperator operator, boolean all, List<Select> operands) implements From {}
}
