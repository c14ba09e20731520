package dev.colonnade.ddl.syntax;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects faults, so that a script's can be reported all at once. Not thread-safe. */
public final class Faults {
  /** Whatever has more is probably not a script at all. */
  private static final int MOST = 50;

  private final List<Diagnostic> found = new ArrayList<>();

  /** Starts with none. */
  public Faults() {}

  /** Notes a fault. */
  public void add(Place place, String problem, @Nullable String help) {
    add(place.error(problem, help));
  }

  /** Notes the faults of an error; if that makes too many to be of use, throws them all. */
  public void add(ScriptException error) {
    found.addAll(error.diagnostics());
    if (found.size() >= MOST) {
      throwIfAny();
    }
  }

  /** Returns the result of {@code work}, or notes its refusal at {@code place} and returns null. */
  @CanIgnoreReturnValue
  public <T> @Nullable T attempt(Place place, Supplier<@Nullable T> work) {
    try {
      return work.get();
    } catch (InvalidInputException e) {
      add(place.blame(e));
      return null;
    }
  }

  /** Throws the faults as a {@link ScriptException}, if there are any. */
  public void throwIfAny() {
    if (!found.isEmpty()) {
      List<Source> sources = found.stream().map(each -> each.place().source()).distinct().toList();
      throw new ScriptException(
          found.stream()
              .distinct()
              .sorted(
                  Comparator.comparingInt(
                          (Diagnostic each) -> sources.indexOf(each.place().source()))
                      .thenComparingInt(each -> each.place().start()))
              .toList());
    }
  }
}
