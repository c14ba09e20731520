package dev.colonnade.jdbc;

import dev.colonnade.Store;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Connects to a store that the program has opened, with its own schema and options, and that it
 * closes itself. No statement touches a file. Thread-safe.
 */
public final class ColonnadeDataSource implements DataSource {
  private final Store store;

  /** The store must stay open for as long as its connections are used. */
  public ColonnadeDataSource(Store store) {
    this.store = store;
  }

  @Override
  public Connection getConnection() {
    return new JdbcConnection(JdbcAddress.NONE, store, () -> {}).facade;
  }

  /** The store is open already, so the login is not used. */
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password) {
    return getConnection();
  }

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter out) {}

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("dev.colonnade");
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("the data source is no " + type.getName());
    }
    return type.cast(this);
  }
}
