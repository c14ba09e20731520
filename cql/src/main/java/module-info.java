/** Cassandra's languages: verdicts, diff, dialects, and the mapping to tables. */
module dev.colonnade.cql {
  requires transitive dev.colonnade.ddl;
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires java.xml;
  requires org.antlr.antlr4.runtime;
  requires static transitive org.jspecify;
  requires static transitive com.google.errorprone.annotations;

  exports dev.colonnade.ddl.dialect;
  exports dev.colonnade.cql to
      dev.colonnade.cassandra,
      dev.colonnade.cli,
      dev.colonnade.modeler;
  exports dev.colonnade.cql.mapping to
      dev.colonnade.cassandra,
      dev.colonnade.modeler;
  exports dev.colonnade.cql.migration to
      dev.colonnade.cli,
      dev.colonnade.modeler;

  uses dev.colonnade.cql.ClusterSchemas;
}
