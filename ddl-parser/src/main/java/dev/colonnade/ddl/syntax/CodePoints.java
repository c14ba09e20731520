package dev.colonnade.ddl.syntax;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.primitives.ImmutableIntArray;
import java.util.Arrays;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.misc.Interval;

/**
 * A text as a lexer reads it. ANTLR's own stream is a copy, at up to four bytes a character; this
 * one reads the string in place. Not thread-safe.
 */
final class CodePoints implements CharStream {
  private final String text;

  /** The positions of the code points that take two chars, ascending. */
  private final int[] pairs;

  private int position;

  CodePoints(String text) {
    ImmutableIntArray.Builder found = ImmutableIntArray.builder();
    for (int offset = 0, index = 0; offset < text.length(); offset++, index++) {
      if (Character.isSupplementaryCodePoint(text.codePointAt(offset))) {
        found.add(index);
        offset++;
      }
    }
    this.text = text;
    this.pairs = found.build().toArray();
  }

  /** Makes another reader of the same text, at its start. */
  CodePoints(CodePoints other) {
    this.text = other.text;
    this.pairs = other.pairs;
  }

  private int offsetOf(int index) {
    int found = Arrays.binarySearch(pairs, index);
    return index + (found >= 0 ? found : -found - 1);
  }

  @Override
  public String getText(Interval interval) {
    return text.substring(
        offsetOf(Math.min(interval.a, size())), offsetOf(Math.min(interval.b + 1, size())));
  }

  @Override
  public int LA(int ahead) {
    int index = position + (ahead > 0 ? ahead - 1 : ahead);
    return index < 0 || index >= size() ? EOF : text.codePointAt(offsetOf(index));
  }

  @Override
  public void consume() {
    checkState(position < size(), "the text has ended");
    position++;
  }

  @Override
  public int index() {
    return position;
  }

  @Override
  public void seek(int index) {
    position = index;
  }

  @Override
  public int size() {
    return text.length() - pairs.length;
  }

  @Override
  public int mark() {
    return -1;
  }

  @Override
  public void release(int marker) {}

  @Override
  public String getSourceName() {
    return UNKNOWN_SOURCE_NAME;
  }
}
