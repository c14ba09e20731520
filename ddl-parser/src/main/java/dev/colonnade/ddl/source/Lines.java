package dev.colonnade.ddl.source;

import com.google.common.base.Splitter;
import java.util.Arrays;
import java.util.List;

/**
 * The lines of a text, numbered from 1. Positions count code points, as a place's do. Immutable.
 */
final class Lines {
  private final List<String> texts;
  private final int[] starts;

  Lines(String text) {
    this.texts = Splitter.on('\n').splitToList(text);
    this.starts = new int[texts.size()];
    for (int i = 1; i < starts.length; i++) {
      String previous = texts.get(i - 1);
      starts[i] = starts[i - 1] + previous.codePointCount(0, previous.length()) + 1;
    }
  }

  int numberAt(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found >= 0 ? found + 1 : -found - 1;
  }

  int startOf(int number) {
    return starts[number - 1];
  }

  String textOf(int number) {
    return texts.get(number - 1);
  }
}
