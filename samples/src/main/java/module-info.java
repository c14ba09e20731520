/** Examples. As a module of its own, they can use only what any program can. */
module dev.colonnade.samples {
  requires dev.colonnade.query;
  requires static org.jspecify;

  opens dev.colonnade.samples;

  provides dev.colonnade.comparators.ColumnComparator with
      dev.colonnade.samples.VersionType;
}
