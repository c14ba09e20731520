package dev.colonnade.ddl.dialect;

import com.google.common.collect.ImmutableList;
import dev.colonnade.comparators.Direction;
import java.util.List;
import java.util.Set;

/** The PRIMARY KEY and CLUSTERING ORDER of a CQL table or view. */
record PrimaryKey(
    List<ForeignColumn> partition, List<ForeignColumn> clustering, Set<ForeignColumn> descending) {
  /** Returns the partition key and then the clustering columns. */
  List<ForeignColumn> columns() {
    return ImmutableList.<ForeignColumn>builder().addAll(partition).addAll(clustering).build();
  }

  Direction directionOf(ForeignColumn column) {
    return descending.contains(column) ? Direction.DESC : Direction.ASC;
  }
}
