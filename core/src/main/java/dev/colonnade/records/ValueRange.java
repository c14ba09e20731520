package dev.colonnade.records;

import com.google.common.collect.Iterables;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.TimeUuids;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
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
    this.lower = lower == null ? null : accept(layout, first, lower, /* isLower= */ true);
    this.upper = upper == null ? null : accept(layout, first, upper, /* isLower= */ false);
  }

  /** A bound may be a time where the field is a TimeUUID, or finer than the field's own times. */
  private static Bound accept(Layout layout, int first, Bound bound, boolean isLower) {
    int last = first + bound.values().size() - 1;
    if (last >= layout.identitySize()) {
      throw new InvalidInputException(
          "a bound has more components than a column name of '"
              + layout.schema().name().name()
              + "'");
    }
    List<Object> values = new ArrayList<>(bound.values());
    FieldType type = layout.identityField(last).type();
    Object value = Iterables.getLast(values);
    boolean inclusive = bound.inclusive();
    if (value instanceof Instant || value instanceof DateTime || value instanceof LocalDate) {
      Instant time = Values.as(value, Instant.class);
      if (type.sortsAs(Comparators.TIME_UUID)) {
        value = timeUuidFor(time, isLower == inclusive);
      } else if (type.kind() == Kind.INSTANT && !time.truncatedTo(ChronoUnit.MILLIS).equals(time)) {
        value = time.truncatedTo(ChronoUnit.MILLIS);
        inclusive = !isLower;
      }
    }
    values.set(last - first, value);
    return new Bound(layout.accept(first, values), inclusive);
  }

  private static UUID timeUuidFor(Instant time, boolean least) {
    try {
      return least ? TimeUuids.least(time) : TimeUuids.greatest(time);
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(time + " is out of range: " + e.getMessage());
    }
  }

  /** Returns the spans, in stored order, relative to the fields before the first. */
  List<Span> spans() {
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
        start == null ? Span.ALL.start() : Cut.before(layout.bucketBytesOf(start.values().get(0))),
        end == null ? Span.ALL.end() : Cut.after(layout.bucketBytesOf(end.values().get(0))));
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
