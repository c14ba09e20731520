package dev.colonnade.jdbc;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.colonnade.Store;
import dev.colonnade.errors.ColonnadeException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Connects to {@code jdbc:colonnade:PATH}, {@code jdbc:colonnade:mem:NAME} and {@code
 * jdbc:colonnade:cassandra://…}. With {@code ?files=true}, statements may read and replace files.
 * Connections to one address share a {@link Store}, which {@link Connection#unwrap} gives.
 */
public final class ColonnadeDriver implements Driver {
  static final String VERSION =
      requireNonNullElse(ColonnadeDriver.class.getPackage().getImplementationVersion(), "0.0");

  static {
    try {
      DriverManager.registerDriver(new ColonnadeDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** {@link DriverManager} finds it by itself. */
  public ColonnadeDriver() {}

  static int partOfVersion(int index) {
    return Integer.parseInt(Splitter.onPattern("\\D").splitToList(VERSION).get(index));
  }

  /**
   * It takes no properties: a store in this process has no users, and a cluster's login is part of
   * its address.
   */
  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    try {
      JdbcAddress address = JdbcAddress.parse(url);
      if (address.isSnapshot()) {
        Store own = Store.openSnapshot(Path.of(address.location()));
        return new JdbcConnection(address, own, own::close).facade;
      }
      SharedStore shared = SharedStore.acquire(address.location());
      return new JdbcConnection(address, shared.store(), shared::release).facade;
    } catch (ColonnadeException e) {
      throw SqlErrors.of(SqlErrors.CANNOT_CONNECT, e.getMessage(), e);
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(JdbcAddress.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return partOfVersion(0);
  }

  @Override
  public int getMinorVersion() {
    return partOfVersion(1);
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("dev.colonnade");
  }
}
