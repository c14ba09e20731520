/** The JDBC driver. */
module dev.colonnade.jdbc {
  requires transitive dev.colonnade.query;
  requires transitive java.sql;
  requires com.google.common;
  requires static transitive org.jspecify;

  exports dev.colonnade.jdbc;

  provides java.sql.Driver with
      dev.colonnade.jdbc.ColonnadeDriver;
}
