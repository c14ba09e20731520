package dev.colonnade.modeler.report;

import com.google.common.base.CharMatcher;
import dev.colonnade.internal.text.Wording;

/** Text that is cut to fit, with more of it for a tooltip. */
record Label(String text, String tooltip) {
  private static final int LONGEST_TOOLTIP = 400;

  /** The controls that make a browser show characters in another order than they are stored. */
  private static final CharMatcher REORDERING =
      CharMatcher.inRange((char) 0x202A, (char) 0x202E)
          .or(CharMatcher.inRange((char) 0x2066, (char) 0x2069));

  /** Cuts text to a width, in which a CJK character counts twice. */
  static Label of(String whole, int width) {
    // A value can take megabytes.
    String longer = REORDERING.replaceFrom(Wording.visible(cut(whole, LONGEST_TOOLTIP)), '�');
    String text = cut(longer, width);
    return new Label(text, text.equals(longer) ? "" : longer);
  }

  private static String cut(String text, int width) {
    int used = 0;
    int end = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      end = used < width ? at : end;
      used += Math.max(1, Wording.width(Character.toString(text.codePointAt(at))));
      if (used > width) {
        return text.substring(0, end) + "…";
      }
    }
    return text;
  }

  int width() {
    return Wording.width(text);
  }
}
