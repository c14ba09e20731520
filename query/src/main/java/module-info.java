/** Plans and runs statements. */
module dev.colonnade.query {
  requires transitive dev.colonnade.ddl;
  requires com.google.common;
  requires dev.colonnade.formats;
  requires static transitive org.jspecify;
  requires static transitive com.google.errorprone.annotations;

  exports dev.colonnade.query;
  exports dev.colonnade.query.physical to
      dev.colonnade.modeler;
  exports dev.colonnade.query.plan to
      dev.colonnade.cli,
      dev.colonnade.modeler;
}
