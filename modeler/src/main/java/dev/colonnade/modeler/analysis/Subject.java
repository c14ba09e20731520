package dev.colonnade.modeler.analysis;

import dev.colonnade.cql.CqlTable;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One family or view under review, with all that is known of it.
 *
 * @param family itself, the family of a view, or the results of its SELECT
 * @param sources what a view reads
 * @param cql its table, if it was declared in CQL
 * @param measured null without real data
 */
public record Subject(
    FamilySchema layout,
    FamilySchema family,
    List<QualifiedName> sources,
    @Nullable CqlTable cql,
    Facts facts,
    RowEstimate estimate,
    @Nullable Measurement measured) {
  /** Returns the name. */
  public QualifiedName name() {
    return layout.name();
  }

  /** Returns whether it is a view. */
  public boolean isView() {
    return !sources.isEmpty();
  }

  /**
   * Returns the cells of the largest measured row, or else of the estimated one if that is known.
   */
  public OptionalLong cellsPerRow() {
    return measured != null && measured.largest() != null
        ? OptionalLong.of(measured.largest().cells())
        : ifKnown(estimate.cells());
  }

  /** As {@link #cellsPerRow}, in bytes. */
  public OptionalLong bytesPerRow() {
    return measured != null && measured.largest() != null
        ? OptionalLong.of(measured.mostBytes())
        : ifKnown(estimate.bytes());
  }

  private static OptionalLong ifKnown(double number) {
    return Double.isFinite(number) ? OptionalLong.of(Math.round(number)) : OptionalLong.empty();
  }

  /** Returns the fields that tell its records apart. */
  public List<Name> identity() {
    return layout.identityNames();
  }
}
