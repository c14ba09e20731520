package dev.colonnade.ddl.source;

import dev.colonnade.internal.text.Wording;
import org.jspecify.annotations.Nullable;

/** A fault in a script: where it is, what it is, and what to try. */
public record Diagnostic(Place place, String problem, @Nullable String help) {
  /** How much of a long line is shown on either side of the fault, in code points. */
  private static final int CONTEXT = 100;

  /** Returns the place and the problem, the line with carets under the fault, and the help. */
  @Override
  public String toString() {
    int length = place.source().lines().lengthOf(place.line());
    int start = place.column() - 1;
    int end = Math.min(length, start + Math.min(place.end() - place.start(), CONTEXT));
    int from = Math.max(0, start - CONTEXT);
    int to = Math.min(length, end + CONTEXT);
    String before = (from > 0 ? "…" : "") + show(from, start);
    String fault = show(start, end);
    String after = show(end, to) + (to < length ? "…" : "");
    String number = "  " + place.line();
    return place
        + ": error: "
        + problem
        + "\n"
        + (number + " | " + before + fault + after).stripTrailing()
        + "\n"
        + " ".repeat(number.length())
        + " | "
        + " ".repeat(Wording.width(before))
        + "^".repeat(Math.max(1, Wording.width(fault)))
        + (help == null ? "" : "\n  help: " + help.replace("\n", "\n    "));
  }

  private String show(int from, int to) {
    String text = place.source().lines().textOf(place.line(), from, to);
    return Wording.visible(text.replace('\t', ' ').replace('\r', ' '));
  }
}
