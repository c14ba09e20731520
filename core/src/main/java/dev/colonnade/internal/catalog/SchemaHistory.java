package dev.colonnade.internal.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.FormerNames;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a store once had and has no longer, by which it understands an older program.
 *
 * @param retired the fingerprints of definitions, the oldest first
 * @param formerNames by the present name of each family
 */
public record SchemaHistory(
    ImmutableSet<Long> retired, Map<QualifiedName, FormerNames> formerNames) {
  /** That of a new store. */
  public static final SchemaHistory NONE = new SchemaHistory(ImmutableSet.of(), Map.of());

  /** Bounds the catalog of a store that keeps making and dropping families. */
  private static final int MOST_RETIRED = 4096;

  private static final int MOST_NAMES = 16;

  /** Returns whether the store had this definition, and then changed or dropped it. */
  public boolean hasRetired(Definition definition) {
    return !retired.isEmpty() && retired.contains(fingerprint(definition));
  }

  /** Returns what a family and its fields were called. */
  public FormerNames formerNamesOf(QualifiedName family) {
    return formerNames.getOrDefault(family, FormerNames.NONE);
  }

  SchemaHistory after(Schema before, Schema after, Map<QualifiedName, FamilyMatch> matches) {
    Set<Long> all = new LinkedHashSet<>(retired);
    onlyIn(before, after).forEach(all::add);
    if (!all.isEmpty()) {
      onlyIn(after, before).forEach(all::remove);
    }
    Map<QualifiedName, FormerNames> names = new LinkedHashMap<>();
    for (FamilySchema family : after.all(FamilySchema.class)) {
      QualifiedName name = family.name();
      names.put(name, formerNamesOf(family, after.formerNamesOf(name), matches.get(name)));
    }
    return new SchemaHistory(
        ImmutableSet.copyOf(Iterables.skip(all, Math.max(0, all.size() - MOST_RETIRED))),
        ImmutableMap.copyOf(Maps.filterValues(names, each -> !each.equals(FormerNames.NONE))));
  }

  /** A WAS counts also if the store never had that name: an older program may yet come with it. */
  private FormerNames formerNamesOf(
      FamilySchema family, FormerNames said, @Nullable FamilyMatch match) {
    TableChange change = match == null ? new TableChange(family, family, Map.of()) : match.change();
    FormerNames known = match == null ? FormerNames.NONE : formerNamesOf(change.old().name());
    return new FormerNames(
        earlier(family.name(), change.old().name(), known.family(), said.family()),
        Maps.toMap(
            family.fieldNames(),
            field -> {
              Name source = change.sources().get(field);
              return source == null
                  ? said.of(field)
                  : earlier(field, source, known.of(source), said.of(field));
            }));
  }

  private static <N> List<N> earlier(N name, N last, List<N> known, List<N> said) {
    return Streams.concat(Stream.of(last), known.stream(), said.stream())
        .filter(each -> !each.equals(name))
        .distinct()
        .limit(MOST_NAMES)
        .toList();
  }

  private static Stream<Long> onlyIn(Schema one, Schema other) {
    return one.definitions().stream()
        .filter(each -> !other.has(each))
        .map(SchemaHistory::fingerprint);
  }

  /**
   * Fingerprints are stored, so this must not change for any definition that can be written today.
   */
  private static long fingerprint(Definition definition) {
    List<@Nullable Object> parts =
        new ArrayList<>(List.of(definition.noun(), folded(definition.name())));
    if (definition instanceof FamilySchema family) {
      family
          .identity()
          .forEach(
              each ->
                  parts.add(
                      List.of(each.name().folded(), each.type().toString(), each.direction())));
      for (Field each : family.format().fields()) {
        parts.add(
            Arrays.asList(
                each.name().folded(),
                each.type().toString(),
                each.nullable(),
                each.defaultValue()));
      }
      Collections.addAll(
          parts,
          family.key().size(),
          folded(family.bucket()),
          family.superDepth(),
          family.format().open(),
          family.format().fieldCount(),
          family.ttl());
      if (family.blindWrites()) {
        parts.add("blind_writes");
      }
    } else if (definition instanceof ViewSchema view) {
      Iterables.concat(view.key(), view.columnName())
          .forEach(each -> parts.add(List.of(each.field().folded(), each.direction())));
      Collections.addAll(
          parts,
          folded(view.family()),
          view.key().size(),
          folded(view.bucket()),
          view.superDepth(),
          view.copied() == null ? null : Lists.transform(view.copied(), Name::folded));
      if (view.unique() || view.computation() != null) {
        Collections.addAll(
            parts, view.unique(), view.computation() == null ? null : view.computation().text());
      }
    } else {
      parts.add(((NamedQuery) definition).text());
    }
    return Hashing.farmHashFingerprint64().hashBytes(Tuple.copyOf(parts).toBytes()).asLong();
  }

  private static List<String> folded(QualifiedName name) {
    return List.of(name.keyspace().folded(), name.name().folded());
  }

  private static @Nullable List<String> folded(@Nullable Bucket bucket) {
    return bucket == null ? null : List.of(bucket.unit().name(), bucket.field().folded());
  }
}
