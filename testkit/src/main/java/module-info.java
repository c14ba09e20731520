/** A JUnit extension, and contract suites for comparators and engines. */
module dev.colonnade.testkit {
  requires transitive dev.colonnade.query;
  requires transitive org.junit.jupiter.api;
  requires com.google.common;
  requires dev.colonnade.cql;
  requires dev.colonnade.formats;
  requires java.sql;
  requires org.junit.platform.commons;
  requires static transitive org.jspecify;
  requires static transitive com.google.errorprone.annotations;

  exports dev.colonnade.testkit;

  opens dev.colonnade.testkit to
      org.junit.platform.commons;
}
