package dev.colonnade.ddl.tree;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name, where it was written.
 *
 * @param qualifier for a field in a SELECT, the entity or family that was written before it
 */
public record Identifier(@Nullable Name qualifier, Name name, Place place) {
  /** A name with nothing before it. */
  public Identifier(Name name, Place place) {
    this(null, name, place);
  }

  /**
   * Returns the place of the last of {@code written} that a refusal is about, or else {@code
   * fallback}.
   */
  public static Place placeOf(
      InvalidInputException refusal, List<Identifier> written, Place fallback) {
    String subject = refusal.subject();
    return Lists.reverse(written).stream()
        .filter(each -> subject != null && each.name().equals(Name.of(subject)))
        .map(Identifier::place)
        .findFirst()
        .orElse(fallback);
  }

  @Override
  public String toString() {
    return (qualifier == null ? "" : qualifier + ".") + name;
  }
}
