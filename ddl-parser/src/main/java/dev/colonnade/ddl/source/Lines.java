package dev.colonnade.ddl.source;

import com.google.common.base.CharMatcher;
import java.util.Arrays;

/**
 * The lines of a text, numbered from 1. Positions count code points, as a place's do. Immutable.
 */
final class Lines {
  private final String text;
  private final int[] starts;

  /** As {@code starts}, in chars. */
  private final int[] offsets;

  Lines(String text) {
    this.text = text;
    this.starts = new int[CharMatcher.is('\n').countIn(text) + 1];
    this.offsets = new int[starts.length];
    for (int i = 1; i < starts.length; i++) {
      offsets[i] = text.indexOf('\n', offsets[i - 1]) + 1;
      starts[i] = starts[i - 1] + text.codePointCount(offsets[i - 1], offsets[i]);
    }
  }

  int numberAt(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found >= 0 ? found + 1 : -found - 1;
  }

  int startOf(int number) {
    return starts[number - 1];
  }

  int lengthOf(int number) {
    return number < starts.length
        ? starts[number] - 1 - startOf(number)
        : text.codePointCount(offsets[number - 1], text.length());
  }

  /** Returns a stretch of a line, counted from its start. */
  String textOf(int number, int from, int to) {
    int offset = text.offsetByCodePoints(offsets[number - 1], from);
    return text.substring(offset, text.offsetByCodePoints(offset, to - from));
  }
}
