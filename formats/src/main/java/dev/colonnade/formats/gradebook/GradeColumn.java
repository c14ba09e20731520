package dev.colonnade.formats.gradebook;

import dev.colonnade.formats.cells.NumberCells;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.grid.Line;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The numbers in one column of a gradebook's first lines.
 *
 * @param values one for each line; NaN where it has none
 * @param step the unit of the last decimal that any of them has
 * @param words the cells that are neither numbers nor null
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, nor changed.
record GradeColumn(int column, double[] values, double step, List<String> words) {
  static GradeColumn of(int column, List<Line> lines, FileOptions options) {
    NumberCells numbers = new NumberCells(options);
    double[] values = new double[lines.size()];
    int decimals = 0;
    List<String> words = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      String cell = lines.get(i).trimmed(column);
      boolean isNull = cell.isEmpty() || options.isNull(cell);
      BigDecimal number = isNull ? null : numbers.roughly(cell, lines.get(i).form(column));
      values[i] = number == null ? Double.NaN : number.doubleValue();
      decimals =
          number == null ? decimals : Math.max(decimals, number.stripTrailingZeros().scale());
      if (number == null && !isNull) {
        words.add(cell);
      }
    }
    return new GradeColumn(column, values, Math.pow(10, -Math.min(decimals, 9)), words);
  }

  DoubleStream given() {
    return DoubleStream.of(values).filter(value -> !Double.isNaN(value));
  }

  boolean has(int line) {
    return !Double.isNaN(values[line]);
  }

  /** A total counts a missing grade as zero. */
  double orZero(int line) {
    return has(line) ? values[line] : 0;
  }

  DoubleSummaryStatistics statistics() {
    return given().summaryStatistics();
  }
}
