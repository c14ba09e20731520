package dev.colonnade.modeler.design;

import dev.colonnade.modeler.bound.Query;
import dev.colonnade.query.plan.Precomputation;
import dev.colonnade.schema.QualifiedName;
import java.util.function.UnaryOperator;

/**
 * Something that must be stored for a query: an order of some records, or the results of a view.
 */
sealed interface Requirement {
  Query query();

  /** Returns a value that is equal for the needs which are laid out together. */
  Object group();

  /** An order of a family, or of the results of a view that the model declares. */
  final class Order implements Requirement {
    final AccessPattern pattern;
    private final QualifiedName family;

    Order(AccessPattern pattern) {
      this.pattern = pattern;
      this.family = pattern.bound().from().family().name();
    }

    @Override
    public Query query() {
      return pattern.query();
    }

    @Override
    public QualifiedName group() {
      return family;
    }
  }

  /** A view with a SELECT. */
  final class Results implements Requirement {
    final Precomputation split;

    /** What the view is named after. */
    final QualifiedName source;

    private final Query query;
    private final Object group;

    /** {@code interner} makes equal groups one object, which is quick to compare. */
    Results(
        Query query, Precomputation split, QualifiedName source, UnaryOperator<Object> interner) {
      this.query = query;
      this.split = split;
      this.source = source;
      this.group = interner.apply(split.sharedBy());
    }

    @Override
    public Query query() {
      return query;
    }

    @Override
    public Object group() {
      return group;
    }
  }
}
