package dev.colonnade.values;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** Fields that are found by name in constant time. Names may repeat, as in a result. Immutable. */
final class FieldList extends AbstractList<Field> implements RandomAccess {
  private record Index(Map<String, Integer> bySpelling, Map<Name, Integer> byName) {}

  private final List<Field> fields;

  /** Made at the first search, since most lists see none. Threads that race make equal ones. */
  private volatile @Nullable Index index;

  FieldList(List<Field> fields) {
    this.fields = List.copyOf(fields);
  }

  /** Returns the position of the first field spelt so, else of the first so named, else -1. */
  int positionOf(String name) {
    Index known = index();
    Integer spelt = known.bySpelling().get(name);
    return spelt != null ? spelt : known.byName().getOrDefault(Name.of(name), -1);
  }

  private Index index() {
    Index known = index;
    if (known == null) {
      known = new Index(new HashMap<>(), new HashMap<>());
      for (int i = 0; i < fields.size(); i++) {
        known.bySpelling().putIfAbsent(fields.get(i).name().toString(), i);
        known.byName().putIfAbsent(fields.get(i).name(), i);
      }
      index = known;
    }
    return known;
  }

  @Override
  public Field get(int position) {
    return fields.get(position);
  }

  @Override
  public int size() {
    return fields.size();
  }
}
