package dev.colonnade.modeler.cost;

import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.stream.Stream;

/**
 * How many entries of a view are computed again when one record is written, of a family or of
 * another view.
 *
 * @param entries on average; NaN if too little is known
 * @param largest in the largest case
 * @param factors what makes them several; none if their number is exact
 * @param isSummed whether the view has groups of them
 */
public record FanOut(
    QualifiedName source,
    QualifiedName view,
    double entries,
    double largest,
    List<Factor> factors,
    boolean isSummed) {
  /**
   * Something for each of which a write changes an entry.
   *
   * @param name the table or collection that has them
   * @param phrase as it follows "for each"
   * @param isReference whether they are records that name the one that is written
   */
  public record Factor(String name, String phrase, boolean isReference) {}

  /** A write that changes this many entries holds up the others noticeably. */
  private static final long LARGE = 10_000;

  FanOut plus(FanOut other) {
    return new FanOut(
        source,
        view,
        entries + other.entries,
        largest + other.largest,
        Stream.concat(factors.stream(), other.factors.stream()).distinct().toList(),
        isSummed);
  }

  /** Returns whether some write holds up the others. */
  public boolean isLarge() {
    return largest >= LARGE;
  }

  /** Returns whether it is only because records refer to the source that there are several. */
  public boolean isByReference() {
    return factors.stream().allMatch(Factor::isReference);
  }

  /** Returns the number in a few words. */
  public String amount() {
    if (Double.isNaN(entries)) {
      return factors.size() == 1 ? "1 per " + factors.get(0).name() : "unknown";
    }
    return (factors.isEmpty() ? "" : "about ") + Wording.number(Math.round(entries));
  }

  /** Returns it as it follows "a write changes". */
  public String describe() {
    String of = " of " + view.name();
    String each = factors.size() == 1 ? " for each " + factors.get(0).phrase() : "";
    String most =
        !Double.isNaN(largest) && !(largest <= 2 * entries)
            ? ", and up to " + Wording.number(Math.round(largest))
            : "";
    if (Double.isNaN(entries)) {
      return (each.isEmpty() ? "an unknown number of entries" : "an entry") + of + each + most;
    }
    String what =
        isSummed && Math.round(entries) > 1
            ? " of the rows that " + view.name() + " sums up"
            : (Math.round(entries) == 1 ? " entry" : " entries") + of;
    return amount() + what + (each.isEmpty() ? "" : ", one" + each) + most;
  }

  /** Returns what to call one record of a family, whose name may be a plural. */
  public static String nounFor(QualifiedName family) {
    return (family.name().folded().endsWith("s") ? "record of " : "") + family.name();
  }
}
