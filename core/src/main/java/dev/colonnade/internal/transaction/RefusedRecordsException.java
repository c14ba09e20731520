package dev.colonnade.internal.transaction;

import dev.colonnade.errors.InvalidInputException;

/** Some records of a family do not fit the definition that it was to get. Nothing is changed. */
public final class RefusedRecordsException extends InvalidInputException {
  private static final long serialVersionUID = 1;

  RefusedRecordsException(String problem, String help) {
    super(problem, help);
  }
}
