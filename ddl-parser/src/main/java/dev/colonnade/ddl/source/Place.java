package dev.colonnade.ddl.source;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stretch of a script, from {@code start} to just before {@code end}, counted in code points. */
public record Place(Source source, int start, int end) {
  /** Returns the error of a statement that has this one fault, here. */
  public ScriptException error(String problem, @Nullable String help) {
    return new ScriptException(List.of(new Diagnostic(this, problem, help)));
  }

  /** Returns {@code refusal} as an error here, unless it already has a place of its own. */
  public ScriptException blame(InvalidInputException refusal) {
    return refusal instanceof ScriptException placed
        ? placed
        : new ScriptException(error(refusal.problem(), refusal.help()).diagnostics(), refusal);
  }

  /**
   * Returns the result of {@code work}, and {@linkplain #blame blames} its refusal on this place.
   */
  @CanIgnoreReturnValue
  public <T extends @Nullable Object> T check(Supplier<T> work) {
    try {
      return work.get();
    } catch (InvalidInputException e) {
      throw blame(e);
    }
  }

  /** Returns the number of the line on which this starts, from 1. */
  public int line() {
    return source.lines().numberAt(start);
  }

  /** Returns the number of the character on that line, from 1. */
  public int column() {
    return 1 + start - source.lines().startOf(line());
  }

  /** Returns {@code file:line:column}. */
  /** Returns what is written here. */
  public String text() {
    String all = source.text();
    int from = all.offsetByCodePoints(0, start);
    return all.substring(from, all.offsetByCodePoints(from, end - start));
  }

  @Override
  public String toString() {
    return source.name() + ":" + line() + ":" + column();
  }
}
