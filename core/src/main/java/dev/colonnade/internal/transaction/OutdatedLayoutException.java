package dev.colonnade.internal.transaction;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Name;

/** A write was made ready for a family that has changed since. It has written nothing. */
public final class OutdatedLayoutException extends InvalidInputException {
  private static final long serialVersionUID = 1;

  OutdatedLayoutException(Name family) {
    super("'" + family + "' was changed meanwhile", "run the statement again");
  }
}
