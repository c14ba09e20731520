package dev.colonnade.errors;

/** Another process has the store open. A snapshot of it can still be read. */
public final class StoreInUseException extends StoreUnavailableException {
  private static final long serialVersionUID = 1;

  /** {@code location} is the store's directory. */
  public StoreInUseException(String location) {
    super(
        "the store " + location + " is in use by another process",
        "to write, wait for that process or end it; to read, open a snapshot, by Store.openSnapshot"
            + " or with snapshot=true in a JDBC address");
  }
}
