package dev.colonnade.internal.catalog;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What the program that has a store open takes its schema to be. It is never stored.
 *
 * @param declared what it opened the store with, or applied, and has not changed since
 * @param met each family as the program first met it, or as it last changed it
 */
public record Declarations(
    Map<QualifiedName, Definition> declared, Map<QualifiedName, FamilySchema> met) {
  static final Declarations NONE = new Declarations(Map.of(), Map.of());

  /** Returns these once the program has opened the store with a schema, or applied one. */
  Declarations with(Schema schema) {
    Map<QualifiedName, Definition> all = new LinkedHashMap<>(declared);
    schema.definitions().forEach(each -> all.put(each.name(), each));
    return new Declarations(all, met);
  }

  /** Returns these once the program has seen what the store holds. */
  Declarations meeting(Schema stored) {
    return new Declarations(
        declared,
        stored.all(FamilySchema.class).stream()
            .collect(
                toImmutableMap(FamilySchema::name, each -> met.getOrDefault(each.name(), each))));
  }

  /** Returns these once the program has itself changed the store. */
  Declarations after(Schema before, Schema after) {
    Predicate<QualifiedName> stays = name -> before.find(name).equals(after.find(name));
    return new Declarations(
            ImmutableMap.copyOf(Maps.filterKeys(declared, stays::test)),
            Maps.filterKeys(met, stays::test))
        .meeting(after);
  }
}
