package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.colonnade.engine.Progress;
import dev.colonnade.internal.text.Wording;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One line of a terminal that tells how far long work has come, and is gone afterwards. Work that
 * is quick, or prints as it goes, shows nothing. Thread-safe.
 */
final class ProgressLine implements Progress.Watcher {
  private static final long QUIET_MILLIS = 700;
  private static final long REDRAW_MILLIS = 200;
  private static final String ERASE = "\r\033[K";

  private final PrintWriter terminal;
  private final Screen screen;
  private final Map<Progress.Stage, AtomicLong> counts =
      Maps.immutableEnumMap(
          Maps.toMap(List.of(Progress.Stage.values()), stage -> new AtomicLong()));
  private final Stopwatch elapsed = Stopwatch.createStarted();
  private boolean shown;

  ProgressLine(OutputStream terminal, Screen screen) {
    this.terminal = new PrintWriter(new OutputStreamWriter(terminal, UTF_8));
    this.screen = screen;
  }

  /** Runs {@code work} and shows its progress, if there is a terminal to show it on. */
  int during(Progress.Work<Integer, IOException> work) throws IOException {
    if (!screen.canRedraw()) {
      return work.run();
    }
    Timer timer = new Timer("progress", /* isDaemon= */ true);
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            draw();
          }
        },
        QUIET_MILLIS,
        REDRAW_MILLIS);
    try {
      return Progress.watch(this, work);
    } finally {
      timer.cancel();
      stop();
    }
  }

  @Override
  public void advanced(Progress.Stage stage, int count) {
    counter(stage).addAndGet(count);
  }

  private AtomicLong counter(Progress.Stage stage) {
    return requireNonNull(counts.get(stage));
  }

  /** Counts from zero, for the next piece of work. */
  synchronized void restart() {
    stop();
    counts.values().forEach(count -> count.set(0));
    elapsed.start();
  }

  /** Erases the line, and shows it no more until {@link #restart}. */
  synchronized void stop() {
    elapsed.reset();
    if (shown) {
      shown = false;
      terminal.append(ERASE).flush();
    }
  }

  /** Returns {@code stream}, made to {@link #stop} this line before it writes. */
  OutputStream yieldingTo(OutputStream stream) {
    return new FilterOutputStream(stream) {
      @Override
      public void write(int value) throws IOException {
        stop();
        stream.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        stop();
        stream.write(bytes, offset, length);
      }
    };
  }

  private synchronized void draw() {
    Duration time = elapsed.elapsed();
    String state = state();
    if (time.toMillis() >= QUIET_MILLIS && state != null) {
      String line = state + " (" + time.toSeconds() + " s)";
      // A line that wrapped could not be erased.
      int room = Math.max(0, screen.errColumns().getAsInt() - 1);
      shown = true;
      terminal.append(ERASE).append(Ascii.truncate(line, room, "")).flush();
    }
  }

  private @Nullable String state() {
    long read = counter(Progress.Stage.READING).get();
    long written = counter(Progress.Stage.WRITING).get();
    long sorted = counter(Progress.Stage.SORTING).get();
    if (written > 0) {
      return "writing " + Wording.count(sorted, "record") + ": " + 100 * written / sorted + "%";
    } else if (sorted > 0) {
      return "reading and sorting: " + Wording.count(sorted, "record");
    }
    return read > 0 ? "reading: " + Wording.count(read, "column") : null;
  }
}
