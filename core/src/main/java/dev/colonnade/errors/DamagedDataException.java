package dev.colonnade.errors;

import org.jspecify.annotations.Nullable;

/** Stored bytes are not what was written. A read fails with this rather than return less. */
public final class DamagedDataException extends ColonnadeException {
  private static final long serialVersionUID = 1;

  /** {@code problem} names the file, family or key. */
  public DamagedDataException(String problem, @Nullable Throwable cause) {
    this(problem, "restore the store from a clone", cause);
  }

  /** Damage for which there is more to try than a backup, as {@code help} says. */
  public DamagedDataException(String problem, String help, @Nullable Throwable cause) {
    super(problem, help, cause);
  }
}
