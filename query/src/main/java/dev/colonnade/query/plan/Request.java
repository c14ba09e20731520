package dev.colonnade.query.plan;

import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of one table of a SELECT. It does not depend on which family or view answers.
 *
 * @param where the conditions that read no other table
 * @param sources what follows from its fields in the joined rows
 */
record Request(Where where, Dependencies sources, Need need) {
  FromItem item() {
    return where.item();
  }

  /** Returns the fields that are read. */
  Stream<Name> fields() {
    return need.reading(where.conditions().stream()).columns().stream()
        .flatMap(each -> item().fieldOf(each).stream());
  }

  /** Returns the keys of the groups that should come together, or null if there are no groups. */
  @Nullable List<Expr> groupKeys() {
    return need.group() == null ? null : need.group().keys();
  }
}
