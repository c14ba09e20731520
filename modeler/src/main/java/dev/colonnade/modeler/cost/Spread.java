package dev.colonnade.modeler.cost;

import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.values.FieldType;
import java.util.Set;

/**
 * How the values of one column are spread over the rows. What is not known is NaN.
 *
 * @param skew the share of the rows that have the commonest value, where LARGEST says
 * @param elements how many a collection has. Its other figures are those of its elements.
 * @param settledBy the columns by which its record was looked up, if it was
 */
record Spread(
    Quantity distinct, double skew, double bytes, double elements, Set<Integer> settledBy) {
  static Spread even(Quantity distinct, FieldType type) {
    return new Spread(distinct, Double.NaN, RowEstimate.usualSizeOf(type), Double.NaN, Set.of());
  }

  Spread withDistinct(Quantity other) {
    return new Spread(other, skew, bytes, elements, settledBy);
  }

  Spread settledBy(Set<Integer> columns) {
    return new Spread(distinct, skew, bytes, elements, columns);
  }
}
