package dev.colonnade.errors;

import org.jspecify.annotations.Nullable;

/** The engine cannot do the work now: the store is missing or in use, or the disk is full. */
public class StoreUnavailableException extends ColonnadeException {
  private static final long serialVersionUID = 1;

  /** A failure that was found by a check of our own. */
  public StoreUnavailableException(String problem, @Nullable String help) {
    super(problem, help, null);
  }

  /** A failure that something underneath reported. */
  public StoreUnavailableException(String problem, @Nullable String help, Throwable cause) {
    super(problem, help, cause);
  }
}
