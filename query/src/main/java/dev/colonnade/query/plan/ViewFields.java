package dev.colonnade.query.plan;

import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.values.Name;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that a view with a SELECT is to have, each under a name of its own. */
public final class ViewFields {
  private final Map<Object, Select.Selector> byValue = new LinkedHashMap<>();
  private final Set<Name> taken = new HashSet<>();

  /** Starts with none. */
  public ViewFields() {}

  /**
   * Returns the field that holds a value, which is added if there is none.
   *
   * @param key the same for equal values, however they are written
   * @param wanted the name that the user gave it, if any
   */
  public Name add(Object key, Expression value, @Nullable Name wanted) {
    return nameOf(byValue.computeIfAbsent(key, unused -> selectorOf(value, wanted)));
  }

  Optional<Name> find(Object key) {
    return Optional.ofNullable(byValue.get(key)).map(ViewFields::nameOf);
  }

  private Select.Selector selectorOf(Expression value, @Nullable Name wanted) {
    Identifier field = value instanceof Expression.FieldValue plain ? plain.field() : null;
    if (field != null && taken.add(field.name())) {
      return new Select.Selector(value, null);
    }
    String stem = wanted != null && !taken.contains(wanted) ? wanted.toString() : stemOf(value);
    return new Select.Selector(
        value, new Identifier(Name.firstFree(stem, taken::add), value.place()));
  }

  private static String stemOf(Expression value) {
    Stream<String> words =
        value instanceof Expression.FieldValue plain
            ? Stream.of(plain.field().qualifier(), plain.field().name())
                .filter(Objects::nonNull)
                .map(Name::toString)
            : Stream.concat(
                Stream.of(
                    value instanceof Expression.Invocation call
                        ? call.function().folded()
                        : "computed"),
                value.fields().limit(1).map(field -> field.name().toString()));
    return words.collect(joining("_"));
  }

  private static Name nameOf(Select.Selector selector) {
    return selector.alias() != null
        ? selector.alias().name()
        : ((Expression.FieldValue) selector.value()).field().name();
  }

  /** Returns them as the items after SELECT. */
  public List<Select.Selector> selectors() {
    return List.copyOf(byValue.values());
  }
}
