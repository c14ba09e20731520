package dev.colonnade.ddl.dialect;

import com.google.common.primitives.Ints;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Turns the lines and columns of an XML parser, which count UTF-16 units from 1, into places. */
final class XmlPlaces {
  private final Source source;
  private final String text;
  private final int[] lineStarts;

  /** Where the characters that take two units end. */
  private final int[] lowSurrogates;

  XmlPlaces(Source source) {
    this.source = source;
    this.text = source.text();
    this.lineStarts =
        IntStream.rangeClosed(0, text.length())
            .filter(i -> i == 0 || text.charAt(i - 1) == '\n')
            .toArray();
    this.lowSurrogates =
        IntStream.range(0, text.length())
            .filter(i -> Character.isLowSurrogate(text.charAt(i)))
            .toArray();
  }

  Place at(int line, int column) {
    int offset = offset(line, column);
    return place(offset, offset);
  }

  /** Returns the place of the tag that ends here. No attribute can hold a {@code <}. */
  Place tagBefore(int line, int column) {
    int end = offset(line, column);
    return place(Math.max(0, text.lastIndexOf('<', end - 1)), end);
  }

  private int offset(int line, int column) {
    int lineStart = lineStarts[Ints.constrainToRange(line, 1, lineStarts.length) - 1];
    return Ints.constrainToRange(lineStart + column - 1, lineStart, text.length());
  }

  private Place place(int start, int end) {
    return new Place(source, codePointsBefore(start), codePointsBefore(end));
  }

  private int codePointsBefore(int offset) {
    int found = Arrays.binarySearch(lowSurrogates, offset);
    return offset - (found >= 0 ? found : -found - 1);
  }
}
