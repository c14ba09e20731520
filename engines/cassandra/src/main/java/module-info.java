/** The store on a cluster, which {@code Store.open} finds by itself. */
module dev.colonnade.cassandra {
  requires com.datastax.oss.protocol;
  requires com.google.common;
  requires dev.colonnade.cql;
  requires java.driver.core;
  requires msgpack.core;
  requires typesafe.config;
  requires static org.jspecify;
  requires static com.google.errorprone.annotations;

  provides dev.colonnade.cql.ClusterSchemas with
      dev.colonnade.cassandra.DescribedKeyspaces;
  provides dev.colonnade.engine.EngineProvider with
      dev.colonnade.cassandra.CassandraProvider;
}
