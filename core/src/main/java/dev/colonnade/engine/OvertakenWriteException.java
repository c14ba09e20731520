package dev.colonnade.engine;

import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.QualifiedName;
import java.util.Set;

/** A family got a view while a write that did not know of it was on its way there. */
public final class OvertakenWriteException extends StoreUnavailableException {
  private static final long serialVersionUID = 1;

  private final transient Set<QualifiedName> families;
  private final boolean isRepeatable;

  /** Some of the write's records may be in {@code families}, and not in their views. */
  public OvertakenWriteException(Set<QualifiedName> families, boolean isRepeatable) {
    super(
        "the schema of " + Wording.list(families) + " changed during a write",
        "some of its records may have been written; run it again");
    this.families = Set.copyOf(families);
    this.isRepeatable = isRepeatable;
  }

  /** Returns the families whose views have to be rebuilt. */
  public Set<QualifiedName> families() {
    return families;
  }

  /** Returns false if its records came from a source that cannot be read twice. */
  public boolean isRepeatable() {
    return isRepeatable;
  }
}
