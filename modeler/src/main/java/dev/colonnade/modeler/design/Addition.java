package dev.colonnade.modeler.design;

import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.Set;

/**
 * A family or view that the design adds.
 *
 * @param definition for a view with a SELECT, only its shape
 * @param isBase whether the other additions for its records are views of it
 */
record Addition(
    Definition definition,
    FamilySchema layout,
    Records records,
    List<AccessPattern> patterns,
    boolean isBase) {
  QualifiedName name() {
    return layout.name();
  }

  RowEstimate estimate() {
    return RowEstimate.of(layout, records.schema(), records.facts(), Set.of());
  }
}
