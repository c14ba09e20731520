package dev.colonnade.modeler.design;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.colonnade.modeler.cost.Cost;
import dev.colonnade.modeler.cost.Work;
import dev.colonnade.schema.QualifiedName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What a design, or a part of one, comes to. One that serves more queries is better; then one that
 * {@code check} warns less of; then the cheaper.
 *
 * @param units of {@link Cost#units}, each second
 * @param hottest what the busiest row of a table takes each second
 */
record Price(int unserved, int warnings, double units, Map<QualifiedName, Cost> hottest)
    implements Comparable<Price> {
  static final Price UNSERVED = new Price(1, 0, 0, Map.of());

  /** A terabyte costs as much as one more partition read each second, so size only breaks ties. */
  private static final double BYTE = 1e-12;

  /** What a statement is taken to cost if even usual figures do not say. */
  private static final double UNKNOWN = 10_000;

  /** A load that is less than this part of what a row can take is not followed. */
  private static final double SLIGHT = 0.001;

  private static final Comparator<Price> ORDER =
      Comparator.comparingInt(Price::unserved)
          .thenComparingInt(Price::allWarnings)
          .thenComparingDouble(Price::units);

  static Price ofWarnings(long count) {
    return new Price(0, (int) count, 0, Map.of());
  }

  static Price ofBytes(double bytes) {
    return new Price(0, 0, Double.isNaN(bytes) ? 0 : BYTE * bytes, Map.of());
  }

  /** Returns that of a statement's work on some of the tables. */
  static Price of(Work work, double callsPerSecond, Predicate<QualifiedName> counts) {
    double units =
        Maps.filterKeys(work.byTable(), counts::test).values().stream()
            .mapToDouble(each -> Double.isFinite(each.units()) ? each.units() : UNKNOWN)
            .sum();
    return new Price(0, 0, units * callsPerSecond, Map.of());
  }

  /** Returns only the load that it puts on their busiest rows. */
  static Price ofLoad(Work work, double callsPerSecond, Predicate<QualifiedName> counts) {
    Map<QualifiedName, Cost> loads =
        Maps.toMap(
            Sets.filter(work.byTable().keySet(), counts::test),
            table -> work.onHottestRowOf(table).times(callsPerSecond));
    return new Price(
        0, 0, 0, ImmutableMap.copyOf(Maps.filterValues(loads, load -> load.strain() >= SLIGHT)));
  }

  static Price sum(List<Price> parts) {
    int unserved = 0;
    int warnings = 0;
    double units = 0;
    Map<QualifiedName, Cost> hottest = new HashMap<>();
    for (Price part : parts) {
      unserved += part.unserved;
      warnings += part.warnings;
      units += part.units;
      part.hottest.forEach((table, load) -> hottest.merge(table, load, Cost::plus));
    }
    return new Price(unserved, warnings, units, hottest);
  }

  /** Returns the warnings, with those of hot rows. */
  int allWarnings() {
    return warnings + (int) hottest.values().stream().filter(load -> load.strain() >= 1).count();
  }

  /** Returns whether it is better by more than the rounding of a sum. */
  boolean beats(Price other) {
    return new Price(unserved, warnings, units * (1 + 1e-12), hottest).compareTo(other) < 0;
  }

  @Override
  public int compareTo(Price other) {
    return ORDER.compare(this, other);
  }
}
