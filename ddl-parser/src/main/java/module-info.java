/** Colonnade's own language: text to and from schemas and statements. */
module dev.colonnade.ddl {
  requires transitive dev.colonnade;
  requires com.google.common;
  requires org.antlr.antlr4.runtime;
  requires static transitive org.jspecify;
  requires static transitive com.google.errorprone.annotations;

  exports dev.colonnade.ddl;
  exports dev.colonnade.ddl.source;
  exports dev.colonnade.ddl.bind to
      dev.colonnade.cli,
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.ddl.syntax to
      dev.colonnade.cli,
      dev.colonnade.cql,
      dev.colonnade.formats,
      dev.colonnade.modeler,
      dev.colonnade.query,
      dev.colonnade.testkit;
  exports dev.colonnade.ddl.tree to
      dev.colonnade.cli,
      dev.colonnade.cql,
      dev.colonnade.formats,
      dev.colonnade.jdbc,
      dev.colonnade.modeler,
      dev.colonnade.query,
      dev.colonnade.testkit;
}
