package dev.colonnade.errors;

/**
 * Long work, or a wait, stopped because its thread was interrupted. A write that throws this was
 * not made. The thread's interrupt flag is still set.
 */
public final class OperationInterruptedException extends ColonnadeException {
  private static final long serialVersionUID = 1;

  /** Sets the thread's interrupt flag, which an {@link InterruptedException} has cleared. */
  public OperationInterruptedException() {
    super("the work stopped, because its thread was interrupted", null, null);
    Thread.currentThread().interrupt();
  }
}
