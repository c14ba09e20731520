/** Records to and from files. Programs use it through statements. */
module dev.colonnade.formats {
  requires transitive dev.colonnade.ddl;
  requires com.fasterxml.aalto;
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires de.siegmar.fastcsv;
  requires java.xml;
  requires org.apache.commons.compress;
  requires org.dhatim.fastexcel;
  requires static org.jspecify;
  requires static com.google.errorprone.annotations;

  exports dev.colonnade.formats to
      dev.colonnade.cli,
      dev.colonnade.modeler,
      dev.colonnade.query;
  exports dev.colonnade.formats.text to
      dev.colonnade.cli,
      dev.colonnade.testkit;
}
