package dev.colonnade.samples;

import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.testkit.ComparatorContract;
import java.util.List;

class VersionTypeTest extends ComparatorContract<String> {
  @Override
  protected ColumnComparator<String> comparator() {
    return new VersionType();
  }

  @Override
  protected List<String> ascending() {
    return List.of(
        "0", "0.0", "0.1", "1", "1.0", "1.9", "1.9.1", "1.10", "1.255", "1.256", "2", "999999999");
  }

  @Override
  protected List<String> invalid() {
    return List.of("", "1.", "v1", "1.09", "1..2", "1000000000");
  }
}
