package dev.colonnade.errors;

import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show to a user: what is wrong and, if known, what to try. */
public abstract class ColonnadeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String problem;
  private final @Nullable String help;

  ColonnadeException(String problem, @Nullable String help, @Nullable Throwable cause) {
    super(help == null ? problem : problem + "\n  help: " + help.replace("\n", "\n    "), cause);
    this.problem = problem;
    this.help = help;
  }

  /** Returns what is wrong, without the advice. */
  public final String problem() {
    return problem;
  }

  /** Returns what to try, or null if there is no advice. */
  public final @Nullable String help() {
    return help;
  }
}
