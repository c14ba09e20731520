package dev.colonnade.errors;

/**
 * A write was refused, because two records would have had one entry of a unique view. Where a
 * statement or a file is blamed for that, this is the cause of the refusal that names the place.
 */
public final class UniqueViolationException extends InvalidInputException {
  private static final long serialVersionUID = 1;

  /** Says which records, and what to try. */
  public UniqueViolationException(String problem, String help) {
    super(problem, help);
  }
}
