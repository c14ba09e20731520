package dev.colonnade.modeler.bound;

import static java.util.Objects.requireNonNullElse;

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
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The size that the largest row is expected to reach, by the formulas of Cassandra's documentation.
 * A number is infinite if the row grows for ever, and NaN if too little is known.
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
    // What would take over a century to grow too large is judged as it is after the usual lifetime.
    boolean isSlow =
        Double.isInfinite(window)
            && growth.after(10.0 * LIFETIME.toSeconds())
                    * Math.max(1, layout.format().fields().size())
                < ADVISED_CELLS;
    double expected =
        growth.after(isSlow ? (double) LIFETIME.toSeconds() : window)
            * (spreadsOverTime ? window / horizon : 1);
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

  /** Returns how many values its identity can have by then, if EXPECT says; else NaN. */
  public static double totalKeys(FamilySchema family, Facts facts) {
    return total(product(family.identityNames().stream(), family, facts), family, facts);
  }

  private static double total(Growth growth, FamilySchema family, Facts facts) {
    return Math.rint(growth.after(lifetimeOf(family, facts)));
  }

  /** Returns for how many seconds the records of a family pile up. For ever is ten years. */
  public static double lifetimeOf(FamilySchema family, Facts facts) {
    return facts.horizon() == null && family.ttl() == 0
        ? (double) LIFETIME.toSeconds()
        : keptFor(family, facts);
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
      Growth values = Growth.of(facts.of(field.name()).distinct());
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
    Growth largest = largestRow(key, layout, family, facts);
    if (largest != null) {
      return largest;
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
                    facts.of(field).distinct() == null && mayKeepComing(family.field(field)))) {
      // A key that is new every day, or for every order, may well keep pace with the records.
      share = new Growth(Double.NaN, 0);
    }
    boolean bounds =
        !Double.isNaN(combinations.factor())
            && !(share.after(window) <= combinations.after(window));
    return bounds ? combinations : share;
  }

  /** Returns the records that LARGEST allows one row, if it is said of a field of the key. */
  private static @Nullable Growth largestRow(
      List<Name> key, FamilySchema layout, FamilySchema family, Facts facts) {
    double lifetime = lifetimeOf(family, facts);
    boolean grows = Growth.of(facts.records()).power() == 1;
    return key.stream()
        .filter(field -> facts.of(field).largest() != null)
        .map(
            field -> {
              Growth most = Growth.of(facts.of(field).largest());
              Growth others =
                  product(key.stream().filter(each -> !each.equals(field)), layout, facts);
              // A total of records that keep coming is theirs over the whole time, which a bucket
              // parts.
              Growth paced =
                  most.power() == 0 && grows && layout.bucket() != null
                      ? new Growth(most.factor() / lifetime, 1)
                      : most;
              return Double.isNaN(others.factor()) ? paced : paced.over(others);
            })
        .min(Comparator.comparingDouble(each -> each.after(lifetime)))
        .orElse(null);
  }

  private static boolean mayKeepComing(Field field) {
    return field.type().kind().isTemporal() || field.type().kind() == Kind.UUID;
  }

  private static Growth product(Stream<Name> fields, FamilySchema layout, Facts facts) {
    return fields
        .map(
            field ->
                layout.field(field).type().kind() == Kind.BOOLEAN
                        && facts.of(field).distinct() == null
                    ? new Growth(2, 0)
                    : Growth.of(facts.of(field).distinct()))
        .reduce(Growth.ONE, Growth::times);
  }

  private static double sizeOf(List<Field> fields, Facts facts) {
    return fields.stream()
        .mapToDouble(
            field -> requireNonNullElse(facts.of(field.name()).bytes(), usualSizeOf(field.type())))
        .sum();
  }

  /** Returns the bytes that a value of a type is taken to have, unless BYTES says. */
  public static double usualSizeOf(FieldType type) {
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
