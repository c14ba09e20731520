package dev.colonnade.internal.expression;

import com.google.common.collect.ImmutableSortedSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values after IN. Immutable. */
public final class ValueSet {
  private final ValueOrder order;
  private final List<Object> members;
  private final @Nullable Set<Object> hashed;
  private final boolean hasNull;

  /** Takes values, and perhaps nulls, in any order. */
  public ValueSet(ValueOrder order, List<? extends @Nullable Object> values) {
    List<Object> given = new ArrayList<>();
    values.stream().filter(Objects::nonNull).forEach(given::add);
    this.order = order;
    this.hasNull = given.size() < values.size();
    this.members = order.exists() ? ImmutableSortedSet.copyOf(order, given).asList() : given;
    this.hashed = order.isIdentity() ? new HashSet<>(members) : null;
  }

  /** Returns the values that are not null, each once. */
  public List<Object> members() {
    return members;
  }

  /** Returns whether a null was among the values. */
  public boolean hasNull() {
    return hasNull;
  }

  @Nullable Boolean contains(@Nullable Object value) {
    if (value == null) {
      return (members.isEmpty() && !hasNull) ? false : null;
    }
    boolean found =
        hashed != null
            ? hashed.contains(value)
            : order.exists()
                ? Collections.binarySearch(members, value, order) >= 0
                : members.stream().anyMatch(each -> order.areEqual(each, value));
    return (found || !hasNull) ? found : null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueSet that
        && hasNull == that.hasNull
        && members.equals(that.members);
  }

  @Override
  public int hashCode() {
    return members.hashCode();
  }
}
