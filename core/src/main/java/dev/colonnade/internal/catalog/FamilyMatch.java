package dev.colonnade.internal.catalog;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.FormerNames;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored family that one of a schema means, through any renamings.
 *
 * @param isOutdated whether the schema has a name that the store has since changed
 * @param reused a name that may mean what the store calls so now, or what it once did; or null
 * @param clash why a WAS cannot be followed; or null
 */
public record FamilyMatch(
    TableChange change, boolean isOutdated, @Nullable Name reused, @Nullable String clash) {

  /** Returns a match for each of some families that is not new, by its wanted name. */
  public static Map<QualifiedName, FamilyMatch> of(
      List<FamilySchema> wanted,
      Function<QualifiedName, FormerNames> wantedWas,
      Schema stored,
      SchemaHistory history) {
    Renames<QualifiedName> families =
        Renames.match(
            Lists.transform(wanted, FamilySchema::name),
            name -> wantedWas.apply(name).family(),
            Lists.transform(stored.all(FamilySchema.class), FamilySchema::name),
            name -> history.formerNamesOf(name).family());
    Map<QualifiedName, FamilyMatch> matches = new LinkedHashMap<>();
    for (FamilySchema family : wanted) {
      QualifiedName name = family.name();
      QualifiedName source = families.sources().get(name);
      if (source != null) {
        FamilySchema old = stored.schemaOf(source);
        Renames<Name> fields =
            Renames.match(
                Lists.transform(TableChange.namedIn(family), Field::name),
                wantedWas.apply(name)::of,
                Lists.transform(TableChange.namedIn(old), Field::name),
                history.formerNamesOf(source)::of);
        matches.put(
            name,
            new FamilyMatch(
                new TableChange(old, family, fields.sources()),
                families.outdated().contains(name) || !fields.outdated().isEmpty(),
                families.reused().contains(name)
                    ? name.name()
                    : Iterables.getFirst(fields.reused(), null),
                Streams.concat(
                        Stream.ofNullable(families.clashes().get(name))
                            .map(was -> "there are both " + name + " and " + was),
                        fields.clashes().entrySet().stream()
                            .map(
                                e ->
                                    source
                                        + " has both '"
                                        + e.getKey()
                                        + "' and '"
                                        + e.getValue()
                                        + "'"))
                    .findFirst()
                    .map(both -> both + ", so one cannot be renamed to the other")
                    .orElse(null)));
      }
    }
    return matches;
  }

  /** Returns one for each family of a schema that is not new, by its wanted name. */
  public static Map<QualifiedName, FamilyMatch> of(
      Schema wanted, Schema stored, SchemaHistory history) {
    return of(wanted.all(FamilySchema.class), wanted::formerNamesOf, stored, history);
  }
}
