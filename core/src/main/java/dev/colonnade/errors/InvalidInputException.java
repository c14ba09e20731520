package dev.colonnade.errors;

import org.jspecify.annotations.Nullable;

/** A schema, value, statement or file was refused. Nothing was changed. */
public class InvalidInputException extends ColonnadeException {
  private static final long serialVersionUID = 1;

  private final @Nullable String subject;

  /** A refusal with no advice. */
  public InvalidInputException(String problem) {
    this(problem, null);
  }

  /** A refusal that says what to try. */
  public InvalidInputException(String problem, @Nullable String help) {
    this(problem, help, null);
  }

  /** A refusal that is about the field or other named thing {@code subject}. */
  public InvalidInputException(String problem, @Nullable String help, @Nullable String subject) {
    this(problem, help, subject, null);
  }

  /** A refusal that puts another in a place. */
  protected InvalidInputException(
      String problem,
      @Nullable String help,
      @Nullable String subject,
      @Nullable InvalidInputException cause) {
    super(problem, help, cause);
    this.subject = subject;
  }

  /** Returns the name at fault, by which a caller can point to the place; or null. */
  public final @Nullable String subject() {
    return subject;
  }

  /** Returns this refusal with {@code place}, such as a file and line, in front of it. */
  public final InvalidInputException at(String place) {
    return new InvalidInputException(place + ": " + problem(), help(), subject, this);
  }
}
