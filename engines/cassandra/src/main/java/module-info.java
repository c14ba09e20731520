/** The store on a cluster, which {@code Store.open} finds by itself. */
module dev.colonnade.cassandra {
  requires colonnade.shaded.driver;
  requires com.google.common;
  requires dev.colonnade.cql;
  requires msgpack.core;
  requires org.slf4j; // For the driver, which does not declare it.
  requires static org.jspecify;
  requires static com.google.errorprone.annotations;

  provides dev.colonnade.cql.ClusterSchemas with
      dev.colonnade.cassandra.DescribedKeyspaces;
  provides dev.colonnade.engine.EngineProvider with
      dev.colonnade.cassandra.CassandraProvider;
}
