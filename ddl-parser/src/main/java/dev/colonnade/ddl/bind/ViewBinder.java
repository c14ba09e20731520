package dev.colonnade.ddl.bind;

import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import org.jspecify.annotations.Nullable;

/** Makes the definition of a view from its SELECT. */
public final class ViewBinder {
  private ViewBinder() {}

  /**
   * Returns the view.
   *
   * @param shape its KEY and COLUMN; with null, it is keyed by what identifies a result
   * @throws InvalidInputException if it makes no sense, or cannot be kept
   */
  public static ViewSchema bind(
      QualifiedName name, @Nullable ViewSchema shape, Select select, Scope scope) {
    ViewLimits.check(select);
    return new ResultShape(name, BoundSelect.of(select, scope), shape)
        .view(SchemaBinder.textOf(select.withFiltering(false), scope));
  }
}
