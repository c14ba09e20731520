package dev.colonnade.modeler.bound;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The size that a row is expected to reach, by the formulas of Cassandra's documentation. A number
 * is infinite if the row grows for ever, and NaN if too little is known.
 *
 * @param recordsPerSecond how fast a row gains records, or 0 if it does not go on gaining them
 */
public record RowEstimate(double cells, double bytes, double recordsPerSecond) {
  /** A row should stay under this many cells. */
  public static final long ADVISED_CELLS = 100_000;

  /** A row should stay under this many bytes. */
  public static final long ADVISED_BYTES = 100_000_000;

  /** What is assumed of a field whose type has no fixed width and whose size no EXPECT gives. */
  private static final double USUAL_BYTES = 20;

  private static final int CELL_OVERHEAD = 8;

  /** How long a rate with no end is followed, when records and keys are compared. */
  private static final Duration LIFETIME = Duration.ofDays(3650);

  private static final Pattern PERIOD =
      Pattern.compile("(?i)(.*_)?(minute|hour|day|date|week|month|year|bucket)");

  /** A count that is {@code factor} times the seconds that have passed, to the {@code power}. */
  private record Growth(double factor, int power) {
    static final Growth ONE = new Growth(1, 0);

    static Growth of(@Nullable Amount amount) {
      if (amount == null) {
        return new Growth(Double.NaN, 0);
      }
      return amount.per() == null
          ? new Growth(amount.number(), 0)
          : new Growth(amount.number() / amount.per().toSeconds(), 1);
    }

    Growth times(Growth other) {
      return new Growth(factor * other.factor, power + other.power);
    }

    Growth over(Growth other) {
      return new Growth(factor / other.factor, power - other.power);
    }

    double after(double seconds) {
      return power > 0 && Double.isInfinite(seconds) ? seconds : factor * Math.pow(seconds, power);
    }
  }

  /**
   * Estimates the rows of a family, or of a view of it.
   *
   * @param statics the fields that count once a row, not once a record
   */
  public static RowEstimate of(
      FamilySchema layout, FamilySchema family, Facts facts, Set<Name> statics) {
    double horizon = horizonOf(facts);
    Bucket bucket = layout.bucket();
    double window = Math.min(keptFor(family, facts), periodOf(layout, facts));
    Growth growth = recordsPerRow(layout, family, facts, window);
    boolean spreadsOverTime = bucket != null && growth.power() == 0 && Double.isFinite(horizon);
    double expected = growth.after(window) * (spreadsOverTime ? window / horizon : 1);
    double records = Math.max(1, Math.ceil(expected - 1e-6));
    List<Field> perRecord =
        layout.format().fields().stream().filter(field -> !statics.contains(field.name())).toList();
    List<Field> perRow =
        layout.format().fields().stream().filter(field -> statics.contains(field.name())).toList();
    double cells = records * Math.max(1, perRecord.size()) + perRow.size();
    double bytes =
        sizeOf(Lists.transform(layout.key(), KeyField::toField), facts)
            + (bucket == null ? 0 : Long.BYTES)
            + sizeOf(perRow, facts)
            + records
                * (sizeOf(Lists.transform(layout.columnName(), KeyField::toField), facts)
                    + sizeOf(perRecord, facts))
            + CELL_OVERHEAD * cells;
    return new RowEstimate(cells, bytes, growth.power() == 1 ? growth.factor() : 0);
  }

  /** Returns how many records a family comes to hold, if RECORDS says; else NaN. */
  public static double totalRecords(FamilySchema family, Facts facts) {
    return total(Growth.of(facts.records()), family, facts);
  }

  /** As {@link #totalRecords}; without RECORDS, as {@link #totalKeys}. */
  static double expectedRecords(FamilySchema family, Facts facts) {
    return facts.records() != null ? totalRecords(family, facts) : totalKeys(family, facts);
  }

  /** Returns how many combinations of these fields there come to be, if EXPECT says; else NaN. */
  static double totalValues(List<Name> fields, FamilySchema family, Facts facts) {
    return total(product(fields.stream(), family, facts), family, facts);
  }

  /** Returns how many values its identity can have by then, if EXPECT says; else NaN. */
  public static double totalKeys(FamilySchema family, Facts facts) {
    return totalValues(family.identityNames(), family, facts);
  }

  private static double total(Growth growth, FamilySchema family, Facts facts) {
    return Math.rint(
        growth.after(
            facts.horizon() == null && family.ttl() == 0
                ? (double) LIFETIME.toSeconds()
                : keptFor(family, facts)));
  }

  private static double horizonOf(Facts facts) {
    return facts.horizon() == null
        ? Double.POSITIVE_INFINITY
        : (double) facts.horizon().toSeconds();
  }

  private static double keptFor(FamilySchema family, Facts facts) {
    return family.ttl() == 0 ? horizonOf(facts) : Math.min(horizonOf(facts), family.ttl());
  }

  /**
   * Returns the seconds for which one row gains records: its bucket ends that, and so does a key
   * field such as a day.
   */
  private static double periodOf(FamilySchema layout, Facts facts) {
    Bucket bucket = layout.bucket();
    double period =
        bucket == null ? Double.POSITIVE_INFINITY : (double) Buckets.secondsIn(bucket.unit());
    for (KeyField field : layout.key()) {
      Growth values = Growth.of(facts.distinct().get(field.name()));
      if (values.power() == 1
          && (field.type().kind().isTemporal()
              || PERIOD.matcher(field.name().toString()).matches())) {
        period = Math.min(period, 1 / values.factor());
      }
    }
    return period;
  }

  /** The records over the rows; or what the identifying fields outside the row key multiply to. */
  private static Growth recordsPerRow(
      FamilySchema layout, FamilySchema family, Facts facts, double window) {
    List<Name> key = facts.independent(layout.keyNames());
    if (layout.columnName().isEmpty()
        || facts.unique().stream().anyMatch(key::containsAll)
        || key.containsAll(family.identityNames())) {
      return Growth.ONE;
    }
    List<Name> identity = family.identityNames();
    List<Name> identifying =
        facts.unique().stream().filter(identity::containsAll).findFirst().orElse(identity);
    Growth combinations =
        product(identifying.stream().filter(field -> !key.contains(field)), layout, facts);
    if (facts.records() == null) {
      return combinations.over(
          product(key.stream().filter(field -> !identifying.contains(field)), layout, facts));
    }
    Growth share = Growth.of(facts.records()).over(product(key.stream(), layout, facts));
    if (Double.isNaN(share.factor())
        && key.stream()
            .anyMatch(
                field ->
                    !facts.distinct().containsKey(field) && mayKeepComing(family.field(field)))) {
      // A key that is new every day, or for every order, may well keep pace with the records.
      share = new Growth(Double.NaN, 0);
    }
    boolean bounds =
        !Double.isNaN(combinations.factor())
            && !(share.after(window) <= combinations.after(window));
    return bounds ? combinations : share;
  }

  private static boolean mayKeepComing(Field field) {
    return field.type().kind().isTemporal() || field.type().kind() == Kind.UUID;
  }

  private static Growth product(Stream<Name> fields, FamilySchema layout, Facts facts) {
    return fields
        .map(
            field ->
                layout.field(field).type().kind() == Kind.BOOLEAN
                        && !facts.distinct().containsKey(field)
                    ? new Growth(2, 0)
                    : Growth.of(facts.distinct().get(field)))
        .reduce(Growth.ONE, Growth::times);
  }

  private static double sizeOf(List<Field> fields, Facts facts) {
    return fields.stream()
        .mapToDouble(field -> facts.bytes().getOrDefault(field.name(), usualSizeOf(field.type())))
        .sum();
  }

  private static double usualSizeOf(FieldType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case FLOAT, DATE -> 4;
      case INTEGER ->
          type.sortsAs(Comparators.BYTE)
              ? 1
              : type.sortsAs(Comparators.SHORT) ? 2 : type.sortsAs(Comparators.INT32) ? 4 : 8;
      case DOUBLE, DECIMAL, NUMBER, INSTANT -> 8;
      case UUID, DATETIME, INTERVAL -> 16;
      case TEXT, BYTES, SCALAR -> USUAL_BYTES;
      case ARRAY, MAP, ANY -> 5 * USUAL_BYTES;
    };
  }

  /** Returns the bytes of a measured row, with the overhead that the formula counts. */
  public static long withOverhead(long dataBytes, long cells) {
    return dataBytes + CELL_OVERHEAD * cells;
  }

  /** Returns whether there is a finite number. */
  public boolean isKnown() {
    return Double.isFinite(cells);
  }

  /** Returns whether the row grows for ever. */
  public boolean isUnbounded() {
    return Double.isInfinite(cells);
  }

  /** Returns whether the row is known to reach an advised limit. */
  public boolean isOversized() {
    return cells >= ADVISED_CELLS || bytes >= ADVISED_BYTES;
  }
}
