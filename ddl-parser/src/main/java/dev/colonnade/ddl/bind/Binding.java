package dev.colonnade.ddl.bind;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Values;
import java.util.IdentityHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the SELECTs of one statement share while it is bound. Not thread-safe. */
final class Binding {
  /** Each takes some of the stack, for a row that passes through them all. */
  private static final int MOST_OPERATORS = 500;

  /** A name that WITH gave counts at each use, which could double the work at each level. */
  private static final int MOST_SELECTS = 20_000;

  final Scope scope;
  final Inputs inputs = new Inputs();
  final IdentityHashMap<Expr, Expression> written = new IdentityHashMap<>();

  /** The selected values that are just literals, which take their type from what they meet. */
  final IdentityHashMap<Expr, Literal> literals = new IdentityHashMap<>();

  /** What each expression of the outermost SELECT was bound to. */
  IdentityHashMap<Expression, Expr> meanings = new IdentityHashMap<>();

  /** Hears what each name of a field means. One in USING means two. */
  final BiConsumer<Identifier, Namespace.Attribute> mentions;

  /** What every table stands for, if the scope is not to say. */
  private final @Nullable FamilySchema only;

  private int width;
  private int operators;
  private int selects;
  private int depth;

  Binding(Scope scope, @Nullable FamilySchema only) {
    this(scope, only, (name, field) -> {});
  }

  Binding(
      Scope scope,
      @Nullable FamilySchema only,
      BiConsumer<Identifier, Namespace.Attribute> mentions) {
    this.mentions = mentions;
    this.scope = scope;
    this.only = only;
  }

  /** Returns the first position that no column has. */
  int width() {
    return width;
  }

  /** Returns the first of some positions that no column has had. */
  int newPositions(int count) {
    width += count;
    return width - count;
  }

  Expr.Column newColumn(FieldType type) {
    return new Expr.Column(newPositions(1), type);
  }

  /** Gives a table its positions. */
  FromItem newItem(From.Table table) {
    FamilySchema named = only != null ? only : scope.schemaOf(table.name());
    FromItem item =
        new FromItem(
            table.label().name(),
            named,
            only != null ? only : scope.schema().familyOf(named.name()),
            width);
    width = item.end();
    return item;
  }

  /** Holds the statement to its limit, at a join, a subquery, a window or an INTERSECT. */
  void countOperator(Place place) {
    if (++operators > MOST_OPERATORS) {
      throw place.error(
          "a statement has at most " + MOST_OPERATORS + " joins, subqueries and windows",
          "split it up");
    }
  }

  /** Binds a SELECT, at any depth. */
  Subtree bind(Select select, Surroundings around) {
    if (++selects > MOST_SELECTS) {
      throw select
          .place()
          .error(
              "a statement has at most "
                  + Wording.number(MOST_SELECTS)
                  + " SELECTs, and a name from WITH counts at each use",
              "store a part of it with INSERT … SELECT");
    } else if (++depth > Values.MAX_DEPTH) {
      throw select
          .place()
          .error(
              "SELECTs are nested more than " + Values.MAX_DEPTH + " deep",
              "store a part of it with INSERT … SELECT");
    }
    Subtree bound = new SelectBinder(select, around, this).bind();
    depth--;
    return bound;
  }

  /** Returns whether the SELECT that is being bound is the statement itself. */
  boolean isOutermost() {
    return depth == 1;
  }
}
