package dev.colonnade.health;

import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.Set;

/**
 * What a check of a whole store found.
 *
 * @param records how many records and view entries were read
 * @param problems what is wrong: the first few of each family and view
 * @param brokenViews the views that differ from their families, which a repair can rebuild
 */
public record Verification(long records, List<String> problems, Set<QualifiedName> brokenViews) {
  /** Returns whether nothing is wrong. */
  public boolean isClean() {
    return problems.isEmpty();
  }
}
