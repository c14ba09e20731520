package dev.colonnade.schema;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Map;

/**
 * What a family and its fields were called before, as WAS says. Each list has the latest name
 * first.
 *
 * @param fields by their present names
 */
public record FormerNames(List<QualifiedName> family, Map<Name, List<Name>> fields) {
  /** For a family of which nothing has been renamed. */
  public static final FormerNames NONE = new FormerNames(List.of(), Map.of());

  /** Copies the lists. */
  public FormerNames {
    family = List.copyOf(family);
    fields =
        ImmutableMap.copyOf(
            Maps.transformValues(
                Maps.filterValues(fields, names -> !names.isEmpty()), List::copyOf));
  }

  /** Returns those of one field. */
  public List<Name> of(Name field) {
    return fields.getOrDefault(field, List.of());
  }
}
