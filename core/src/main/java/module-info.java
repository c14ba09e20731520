/** Schemas, values, the store, and the interface of an engine. */
module dev.colonnade {
  requires transitive dev.colonnade.comparators;
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires com.ibm.icu;
  requires jdk.unsupported; // For MessagePack, which does not declare it.
  requires msgpack.core;
  requires org.pcollections;
  requires static transitive org.jspecify;
  requires static transitive com.google.errorprone.annotations;

  exports dev.colonnade;
  exports dev.colonnade.engine;
  exports dev.colonnade.errors;
  exports dev.colonnade.health;
  exports dev.colonnade.schema;
  exports dev.colonnade.values;
  exports dev.colonnade.engine.embedded to
      dev.colonnade.rocksdb,
      dev.colonnade.testkit;
  exports dev.colonnade.internal to
      dev.colonnade.cassandra,
      dev.colonnade.cli,
      dev.colonnade.modeler,
      dev.colonnade.query,
      dev.colonnade.testkit;
  exports dev.colonnade.internal.admin to
      dev.colonnade.cli,
      dev.colonnade.query,
      dev.colonnade.testkit;
  exports dev.colonnade.internal.algebra to
      dev.colonnade.ddl,
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.catalog to
      dev.colonnade.cassandra,
      dev.colonnade.cli,
      dev.colonnade.ddl,
      dev.colonnade.testkit,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.codec to
      dev.colonnade.cassandra,
      dev.colonnade.cli,
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query,
      dev.colonnade.testkit;
  exports dev.colonnade.internal.count to
      dev.colonnade.query;
  exports dev.colonnade.internal.derive to
      dev.colonnade.cassandra,
      dev.colonnade.ddl,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.expression to
      dev.colonnade.ddl,
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.json to
      dev.colonnade.cassandra,
      dev.colonnade.cli,
      dev.colonnade.formats,
      dev.colonnade.modeler;
  exports dev.colonnade.internal.load to
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.operator to
      dev.colonnade.ddl,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.read to
      dev.colonnade.ddl,
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.sort to
      dev.colonnade.cassandra,
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.stage to
      dev.colonnade.ddl,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.internal.text to
      dev.colonnade.cassandra,
      dev.colonnade.cli,
      dev.colonnade.cql,
      dev.colonnade.ddl,
      dev.colonnade.formats,
      dev.colonnade.jdbc,
      dev.colonnade.modeler,
      dev.colonnade.query,
      dev.colonnade.rocksdb,
      dev.colonnade.testkit;
  exports dev.colonnade.internal.transaction to
      dev.colonnade.cassandra,
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query,
      dev.colonnade.testkit;

  uses dev.colonnade.engine.EngineProvider;
}
