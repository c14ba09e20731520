package dev.colonnade.modeler.bound;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Chooses time buckets. */
public final class Buckets {
  private Buckets() {}

  /**
   * Returns the widest bucket of the first name field that keeps rows under the advised size; the
   * narrowest if none does; a month if their size is unknown; and nothing if that field is no time.
   */
  public static Optional<Bucket> widestFitting(
      FamilySchema layout, FamilySchema family, Facts facts) {
    if (layout.columnName().isEmpty() || !Bucket.appliesTo(layout.columnName().get(0).type())) {
      return Optional.empty();
    }
    KeyField time = layout.columnName().get(0);
    Bucket bucket = null;
    for (Bucket.Unit unit : Lists.reverse(List.of(Bucket.Unit.values()))) {
      if (unit != Bucket.Unit.HOUR || time.type().kind() != Kind.DATE) {
        bucket = new Bucket(unit, time.name());
        RowEstimate estimate = estimateWith(bucket, layout, family, facts);
        if (estimate.isKnown() ? !estimate.isOversized() : unit == Bucket.Unit.MONTH) {
          break;
        }
      }
    }
    return Optional.ofNullable(bucket);
  }

  /** Returns the length of a bucket, as EXPECT counts that unit. */
  public static long secondsIn(Bucket.Unit unit) {
    return requireNonNull(Amount.UNITS.get(unit.name())).toSeconds();
  }

  /** Returns the size that the rows of a layout would have with this bucket. */
  public static RowEstimate estimateWith(
      Bucket bucket, FamilySchema layout, FamilySchema family, Facts facts) {
    return RowEstimate.of(layout.withBucket(bucket), family, facts, Set.of());
  }
}
