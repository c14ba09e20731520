package dev.colonnade.schema;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SELECT of a view that filters, computes, joins or groups. {@code Ddl} makes one from text.
 *
 * @param text the statement in its printed form, with a keyspace before each name
 * @param sources what it reads, once for each use
 * @param groups whether any part of it has groups, as GROUP BY, DISTINCT and most subqueries do
 * @param results how its results are kept: by the fields that identify one, under the view's name.
 *     The view is a sorted copy of them, unless it has this very layout.
 * @param plan its stages, which only the store reads
 */
public record Computation(
    String text, List<Source> sources, boolean groups, FamilySchema results, Bytes plan) {
  /**
   * A family or view that the SELECT reads.
   *
   * @param identity the fields by which a record of it is found
   * @param fields those that the plan reads, as they were when it was made
   */
  public record Source(QualifiedName name, List<Name> identity, List<Field> fields) {
    /** Copies the lists. */
    public Source {
      identity = List.copyOf(identity);
      fields = List.copyOf(fields);
    }

    /** Returns whether the plan can read a family, or the results of a view, as it is now. */
    boolean fits(FamilySchema named, FamilySchema family) {
      return (identity.equals(family.identityNames()) || identity.equals(named.identityNames()))
          && fields.stream()
              .allMatch(
                  field ->
                      named.has(field.name())
                          && field.equals(family.field(field.name()).withoutDefault()));
    }
  }

  /** Copies the list. */
  public Computation {
    sources = List.copyOf(sources);
  }

  /**
   * The plan follows from the rest, so that two are equal whichever version of Colonnade made their
   * plans.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Computation that
        && text.equals(that.text)
        && fieldsRead().equals(that.fieldsRead())
        && groups == that.groups
        && results.equals(that.results);
  }

  @Override
  public int hashCode() {
    return Objects.hash(text, groups, results);
  }

  private Set<Map.Entry<QualifiedName, Field>> fieldsRead() {
    return sources.stream()
        .flatMap(source -> source.fields().stream().map(field -> Map.entry(source.name(), field)))
        .collect(toImmutableSet());
  }

  /** Returns the type of each field that it reads. */
  public Stream<FieldType> typesRead() {
    return sources.stream().flatMap(source -> source.fields().stream()).map(Field::type);
  }
}
