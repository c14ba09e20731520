package dev.colonnade.testkit;

import com.google.common.collect.ImmutableSortedSet;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.fixtures.RandomValues;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Values;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("orderedTypes")
class BuiltInComparatorsTest<T> extends ComparatorContract<T> {
  private final FieldType type;
  private final ColumnComparator<T> comparator;
  private final List<T> values;

  BuiltInComparatorsTest(FieldType type, ColumnComparator<T> comparator) {
    RandomValues random = new RandomValues(1);
    this.type = type;
    this.comparator = comparator;
    this.values =
        Stream.generate(() -> Values.as(random.of(type, false), comparator.valueType()))
            .limit(150)
            .toList();
  }

  static Stream<Arguments> orderedTypes() {
    return RandomValues.everyType().stream()
        .filter(FieldType::isOrdered)
        .map(type -> Arguments.of(type, type.order().comparator()));
  }

  @Override
  protected ColumnComparator<T> comparator() {
    return comparator;
  }

  @Override
  protected FieldType type() {
    return type;
  }

  @Override
  protected List<T> ascending() {
    return ImmutableSortedSet.copyOf(comparator, values).asList();
  }

  @Override
  protected List<T> others() {
    return values;
  }
}
