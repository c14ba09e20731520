package dev.colonnade.errors;

/** There is no store where one was looked for, and nothing in the way of making one. */
public final class NoSuchStoreException extends StoreUnavailableException {
  private static final long serialVersionUID = 1;

  /** {@code location} is where it was looked for. */
  public NoSuchStoreException(String location) {
    super(
        "there is no store at " + location,
        "check the "
            + (location.contains("://") ? "address" : "path")
            + "; only CREATE, apply and clone make a new store");
  }
}
