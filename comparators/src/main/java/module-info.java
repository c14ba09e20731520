/** Values to and from bytes that sort. */
module dev.colonnade.comparators {
  requires com.google.common;
  requires com.ibm.icu;
  requires static transitive org.jspecify;

  exports dev.colonnade.comparators;

  uses dev.colonnade.comparators.ColumnComparator;
}
