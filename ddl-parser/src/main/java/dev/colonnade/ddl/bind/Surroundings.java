package dev.colonnade.ddl.bind;

import com.google.common.collect.ImmutableMap;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT can name besides its own FROM. Immutable.
 *
 * @param outer the fields of the SELECTs that it is inside
 * @param named what WITH has defined, each with the surroundings that it had there
 */
record Surroundings(
    @Nullable Namespace outer, Map<Name, Map.Entry<Select.Named, Surroundings>> named) {
  static final Surroundings NONE = new Surroundings(null, Map.of());

  /** Returns these with some more definitions, each of which sees those before it. */
  Surroundings with(List<Select.Named> definitions) {
    Surroundings result = this;
    for (Select.Named each : definitions) {
      result =
          new Surroundings(
              outer,
              ImmutableMap.<Name, Map.Entry<Select.Named, Surroundings>>builder()
                  .putAll(result.named)
                  .put(each.name().name(), Map.entry(each, result))
                  .buildKeepingLast());
    }
    return result;
  }

  /** Returns those of a subquery that sees these fields. */
  Surroundings inside(Namespace names) {
    return new Surroundings(names, named);
  }
}
