package dev.colonnade.internal.read;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the stretches of a read in which most cells had expired. Not thread-safe. */
public final class ExpiredRuns {
  /** Passing fewer expired cells than this costs a read little. */
  public static final int CROWD = 64;

  private static final int MOST_RUNS = 256;

  /** One such stretch. */
  public record Run(Layout layout, Span span) {}

  private final List<Run> runs = new ArrayList<>(0);
  private @Nullable Layout layout;
  private byte[] first = {};
  private byte[] last = {};
  private long expired;
  private long live;

  ExpiredRuns() {}

  void passedLive() {
    if (layout != null && ++live > expired) {
      endRun();
    }
  }

  void passedExpired(Layout in, byte[] key) {
    if (in != layout) {
      endRun();
      layout = in;
      first = key;
    }
    last = key;
    expired++;
  }

  /**
   * However few have expired in a stretch of a counted view, every count must read it until they
   * are gone.
   */
  void slowedCounting(Layout view, Span stretch) {
    if (runs.size() < MOST_RUNS) {
      runs.add(new Run(view, stretch));
    } else if (Iterables.getLast(runs).layout() == view) {
      Span last = runs.remove(runs.size() - 1).span();
      runs.add(
          new Run(
              view,
              new Span(
                  Comparators.min(last.start(), stretch.start()),
                  Comparators.max(last.end(), stretch.end()))));
    }
  }

  private void endRun() {
    if (layout != null && expired >= CROWD && runs.size() < MOST_RUNS) {
      boolean rising = Arrays.compareUnsigned(first, last) <= 0;
      runs.add(
          new Run(
              layout,
              new Span(Cut.before(rising ? first : last), Cut.after(rising ? last : first))));
    }
    layout = null;
    expired = 0;
    live = 0;
  }

  List<Run> finish() {
    endRun();
    return runs;
  }
}
