package dev.colonnade.internal.read;

import com.google.common.collect.Iterables;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.TimeUuids;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a range of values into spans of stored order. Over several fields with mixed directions the
 * two differ: under (grade DESC, pupil), "greater than (7, 1)" is what precedes 7, and the end of
 * 7.
 */
final class ValueRange {
  private final Layout layout;
  private final int first;
  private final @Nullable Bound lower;
  private final @Nullable Bound upper;

  /** The bounds are on the identity fields from {@code first} on. */
  ValueRange(Layout layout, int first, @Nullable Bound lower, @Nullable Bound upper) {
    this.layout = layout;
    this.first = first;
    this.lower = lower == null ? null : accept(lower, /* isLower= */ true);
    this.upper = upper == null ? null : accept(upper, /* isLower= */ false);
  }

  /** A bound's last value need only compare with those of its field: see {@link #nearest}. */
  private Bound accept(Bound bound, boolean isLower) {
    int last = bound.values().size() - 1;
    if (first + last >= layout.identitySize()) {
      throw new InvalidInputException(
          "a bound has more components than a column name of '"
              + layout.schema().name().name()
              + "'");
    }
    List<Object> values = new ArrayList<>(bound.values());
    Object given = values.remove(last);
    Nearest nearest =
        nearest(layout.identityField(first + last).type(), given, isLower == bound.inclusive());
    if (nearest.value() != null) {
      values.add(nearest.value());
    }
    boolean inclusive = nearest.side() == 0 ? bound.inclusive() : nearest.side() > 0 != isLower;
    return new Bound(layout.accept(first, values), inclusive);
  }

  /**
   * A value of a field, and on which side of it the one that was given lies, with none between.
   * With no value, the one given lies on that side of them all.
   */
  private record Nearest(@Nullable Object value, int side) {}

  /**
   * A time stands for the least TimeUUID that has it if {@code early}, and else for the greatest.
   */
  private static Nearest nearest(FieldType type, Object given, boolean early) {
    if (type.kind() == Kind.INTEGER
        && given instanceof Number number
        && Double.isFinite(number.doubleValue())) {
      BigDecimal exact = (BigDecimal) FieldType.named("DecimalType").accept(number);
      BigDecimal floor = exact.setScale(0, RoundingMode.FLOOR);
      Object whole = Values.of(floor.toBigInteger());
      return type.spans(whole)
          ? new Nearest(whole, exact.compareTo(floor))
          : new Nearest(null, exact.signum());
    } else if (given instanceof Instant
        || given instanceof DateTime
        || given instanceof LocalDate) {
      Instant time = Values.as(given, Instant.class);
      if (type.sortsAs(Comparators.TIME_UUID)) {
        return TimeUuids.canHold(time)
            ? new Nearest(early ? TimeUuids.least(time) : TimeUuids.greatest(time), 0)
            : new Nearest(null, time.compareTo(Instant.EPOCH));
      } else if (type.kind() == Kind.INSTANT) {
        Instant floor = time.truncatedTo(ChronoUnit.MILLIS);
        return new Nearest(floor, time.compareTo(floor));
      } else if (type.kind() == Kind.DATE) {
        Instant floor = time.truncatedTo(ChronoUnit.DAYS);
        return new Nearest(LocalDate.ofInstant(floor, ZoneOffset.UTC), time.compareTo(floor));
      }
    }
    return new Nearest(given, 0);
  }

  /** Returns the spans, in stored order, relative to the fields before the first. */
  List<Span> spans() {
    if (lower == null && upper == null) {
      return List.of(Span.ALL);
    }
    List<Span> spans = new ArrayList<>();
    collect(List.of(), lower, upper, spans);
    spans.removeIf(Span::isEmpty);
    spans.sort(Comparator.comparing(Span::start));
    List<Span> joined = new ArrayList<>();
    for (Span span : spans) {
      boolean adjoins = !joined.isEmpty() && Iterables.getLast(joined).end().equals(span.start());
      joined.add(adjoins ? new Span(joined.remove(joined.size() - 1).start(), span.end()) : span);
    }
    return joined;
  }

  /** Returns the buckets that can hold the range, if its first field is the bucketed one. */
  Span buckets() {
    boolean ascending = layout.identityField(first).direction() == Direction.ASC;
    Bound start = ascending ? lower : upper;
    Bound end = ascending ? upper : lower;
    return new Span(
        start == null || start.values().isEmpty()
            ? Span.ALL.start()
            : Cut.before(layout.bucketBytesOf(start.values().get(0))),
        end == null || end.values().isEmpty()
            ? Span.ALL.end()
            : Cut.after(layout.bucketBytesOf(end.values().get(0))));
  }

  /** Adds the part of the range that starts with {@code prefix}, with which both bounds start. */
  private void collect(
      List<Object> prefix, @Nullable Bound low, @Nullable Bound high, List<Span> out) {
    int depth = prefix.size();
    for (Bound bound : Arrays.asList(low, high)) {
      if (bound != null && bound.values().size() == depth && !bound.inclusive()) {
        return;
      }
    }
    List<Object> from =
        low == null || low.values().size() == depth ? null : low.values().subList(0, depth + 1);
    List<Object> to =
        high == null || high.values().size() == depth ? null : high.values().subList(0, depth + 1);
    Span whole = Span.of(layout.bytesOf(first, prefix));
    if (from == null && to == null) {
      out.add(whole);
      return;
    }
    KeyField field = layout.identityField(first + depth);
    if (from != null && to != null) {
      int order = field.type().order().compare(from.get(depth), to.get(depth));
      if (order == 0) {
        collect(from, low, high, out);
      }
      if (order >= 0) {
        return;
      }
    }
    boolean descending = field.direction() == Direction.DESC;
    Span between = whole;
    if (from != null) {
      collect(from, low, null, out);
      between = between.beyond(layout.bytesOf(first, from), descending);
    }
    if (to != null) {
      collect(to, null, high, out);
      between = between.beyond(layout.bytesOf(first, to), !descending);
    }
    out.add(between);
  }
}
