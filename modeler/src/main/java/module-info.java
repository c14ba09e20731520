/** Checks, measures, designs and draws a schema. */
module dev.colonnade.modeler {
  requires transitive dev.colonnade.cql;
  requires transitive dev.colonnade.query;
  requires com.github.mustachejava;
  requires com.google.common;
  requires com.palantir.javapoet;
  requires dev.colonnade.formats;
  requires java.compiler;
  requires org.eclipse.elk.alg.layered;
  requires org.eclipse.elk.core;
  requires org.eclipse.elk.graph;
  requires org.eclipse.emf.common;
  requires org.eclipse.emf.ecore;
  requires static jdk.compiler;
  requires static transitive org.jspecify;

  exports dev.colonnade.modeler;
  exports dev.colonnade.modeler.design;
  exports dev.colonnade.modeler.generate;
  exports dev.colonnade.modeler.model;
  exports dev.colonnade.modeler.report;
  exports dev.colonnade.modeler.analysis to
      dev.colonnade.cli;
  exports dev.colonnade.modeler.bound to
      dev.colonnade.cli;
  exports dev.colonnade.modeler.cost to
      dev.colonnade.cli;
  exports dev.colonnade.modeler.measure to
      dev.colonnade.cli;

  opens dev.colonnade.modeler.report to
      com.github.mustachejava;
}
