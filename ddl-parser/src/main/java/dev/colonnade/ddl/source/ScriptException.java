package dev.colonnade.ddl.source;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import dev.colonnade.errors.InvalidInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The faults of a script. Its message shows each in its place, and is ready to print. */
public final class ScriptException extends InvalidInputException {
  private static final long serialVersionUID = 1;

  private final transient ImmutableList<Diagnostic> diagnostics;

  /** There is at least one diagnostic. */
  public ScriptException(List<Diagnostic> diagnostics) {
    this(diagnostics, null);
  }

  ScriptException(List<Diagnostic> diagnostics, @Nullable InvalidInputException cause) {
    super(diagnostics.get(0).problem(), diagnostics.get(0).help(), null, cause);
    this.diagnostics = ImmutableList.copyOf(diagnostics);
  }

  /** Returns the faults, in the order of the text. */
  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  @Override
  public String getMessage() {
    return Joiner.on("\n\n").join(diagnostics);
  }
}
