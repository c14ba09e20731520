package dev.colonnade.internal.stage;

import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.operator.JoinKind;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One of the things that a SELECT joins. Immutable.
 *
 * @param kind as that of a {@link Stage.Input}
 * @param on what a match must meet, unless the kind is INNER
 * @param marker see {@link Stage.Input#marker}
 * @param positions those of its origin, and its marker's
 */
record Operand(Origin origin, JoinKind kind, List<Expr> on, Expr.Column marker, BitSet positions) {
  static Operand inner(Origin origin, Expr.Column marker) {
    BitSet positions = new BitSet();
    origin.allColumns().forEach(each -> positions.set(each.position()));
    positions.set(marker.position());
    return new Operand(origin, JoinKind.INNER, List.of(), marker, positions);
  }

  Operand joined(JoinKind other, List<Expr> conditions) {
    return new Operand(origin, other, conditions, marker, positions);
  }

  Operand from(Origin other) {
    return new Operand(other, kind, on, marker, positions);
  }

  boolean isInner() {
    return kind == JoinKind.INNER;
  }

  /** Returns whether its records are in a table. */
  boolean isTable() {
    return !(origin instanceof Origin.Unnested);
  }

  /** Returns whether joining it neither drops a row nor adds one. */
  boolean keepsRows() {
    return kind == JoinKind.SINGLE
        || kind == JoinKind.SEMI
        || (origin instanceof Origin.Grouped groups && groups.isTotal());
  }

  /** Returns whether an expression reads something, and nothing but this. */
  boolean decides(Expr expr) {
    return expr.positions().findAny().isPresent() && Columns.areAmong(expr, positions);
  }

  /** Returns what it computes of the rows that it is joined to. */
  Stream<Expr> expressions() {
    return Stream.concat(
        on.stream(),
        origin instanceof Origin.Unnested elements
            ? Stream.of(elements.collection())
            : Stream.of());
  }

  /** Returns it with each of its {@link #expressions} changed. */
  Operand map(UnaryOperator<Expr> change) {
    return joined(kind, on.stream().map(change).toList())
        .from(
            origin instanceof Origin.Unnested elements
                ? new Origin.Unnested(change.apply(elements.collection()), elements.columns())
                : origin);
  }

  /** Returns its marker; if it has no match, no bytes. */
  Expr markerOrEmpty() {
    return new Expr.Call(Operator.COALESCE, List.of(marker, Exprs.NO_BYTES), marker.type());
  }
}
