package dev.colonnade.jdbc;

import static com.google.common.base.Preconditions.checkState;

import dev.colonnade.Store;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.query.Prepared;
import dev.colonnade.query.Result;
import dev.colonnade.query.Session;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Connection}, which is a {@link Session}. Without auto-commit, a transaction begins with
 * its first statement.
 */
final class JdbcConnection extends JdbcObject {
  private static final Facade<Connection> FACADE =
      new Facade<>(Connection.class, JdbcConnection.class);
  private static final String READ_ONLY = "the connection is read-only";

  final Connection facade = FACADE.over(this);
  final JdbcAddress address;
  final Session session;

  private final Store store;
  private final Runnable release;
  private final Set<JdbcStatement> statements = ConcurrentHashMap.newKeySet();
  private boolean autoCommit = true;
  private boolean isReadOnly;
  private boolean hasFailed;
  private int isolation = Connection.TRANSACTION_SERIALIZABLE;
  private volatile boolean isClosed;

  /** The thread whose transaction is open. A session would run another's statements outside it. */
  private volatile @Nullable Thread owner;

  /** {@code release} is run once it is closed. */
  JdbcConnection(JdbcAddress address, Store store, Runnable release) {
    this.address = address;
    this.store = store;
    this.release = release;
    Session plain =
        Session.on(store, InputStream.nullInputStream(), OutputStream.nullOutputStream());
    this.session = (address.allowsFiles() ? plain.allowingFiles() : plain).intercepted(this::admit);
  }

  @Override
  boolean isOpen() {
    return !isClosed;
  }

  @Override
  Stream<Object> wrapped() {
    return Stream.of(store, session);
  }

  private void checkOwner() throws SQLException {
    Thread other = owner;
    if (other != null && other != Thread.currentThread()) {
      throw SqlErrors.of(
          SqlErrors.WRONG_TRANSACTION,
          "the connection's transaction belongs to the thread '"
              + other.getName()
              + "', which must end it");
    }
  }

  Prepared prepare(String text) throws SQLException {
    checkOwner();
    try {
      return session.prepare(text);
    } catch (ColonnadeException e) {
      throw failure(e, SqlErrors.REFUSED);
    }
  }

  Result run(Prepared statement, @Nullable Object[] parameters) throws SQLException {
    checkOwner();
    try {
      if (isForbidden(statement)) {
        throw SqlErrors.of(SqlErrors.READ_ONLY, READ_ONLY);
      }
      return statement.execute(parameters);
    } catch (ColonnadeException e) {
      throw failure(e, SqlErrors.BAD_VALUE);
    } finally {
      owner = session.isInTransaction() ? Thread.currentThread() : null;
      hasFailed &= owner != null;
    }
  }

  /** Every statement passes here, also one that is run in the unwrapped session. */
  private void admit(Prepared statement) {
    checkState(!isClosed, "the connection is closed");
    checkState(
        owner == null || owner == Thread.currentThread(),
        "the connection's transaction belongs to another thread");
    if (isForbidden(statement)) {
      throw new InvalidInputException(READ_ONLY);
    } else if (!autoCommit
        && !session.isInTransaction()
        && (isolation > Connection.TRANSACTION_READ_COMMITTED || statement.changesStore())) {
      session.execute(isReadOnly() ? "BEGIN READ ONLY" : "BEGIN");
      owner = Thread.currentThread();
    }
  }

  private boolean isForbidden(Prepared statement) {
    return isReadOnly() && statement.changesStore();
  }

  /** The first failure rolls a transaction back, and is the reason for all that follow in it. */
  private SQLException failure(ColonnadeException cause, String ifRefused) {
    String state = hasFailed ? SqlErrors.WRONG_TRANSACTION : ifRefused;
    hasFailed = session.isInTransaction();
    return SqlErrors.of(cause, state);
  }

  private void end(String how) throws SQLException {
    checkOwner();
    owner = null;
    if (session.isInTransaction()) {
      statements.forEach(JdbcStatement::closeResults);
      hasFailed = false;
      try {
        session.execute(how);
      } catch (ColonnadeException e) {
        throw SqlErrors.of(e, SqlErrors.WRONG_TRANSACTION);
      }
    }
  }

  void forget(JdbcStatement statement) {
    statements.remove(statement);
  }

  private <S extends JdbcStatement> S opened(S statement) {
    statements.add(statement);
    return statement;
  }

  public Statement createStatement() {
    return opened(new JdbcStatement(this)).facade();
  }

  public Statement createStatement(int type, int concurrency) throws SQLException {
    checkCursor(type, concurrency);
    return createStatement();
  }

  public PreparedStatement prepareStatement(String text) throws SQLException {
    return opened(new JdbcPreparedStatement(this, prepare(text))).facade();
  }

  public PreparedStatement prepareStatement(String text, int type, int concurrency)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(text);
  }

  /** No key is ever generated. */
  public PreparedStatement prepareStatement(String text, int generatedKeys) throws SQLException {
    return prepareStatement(text);
  }

  private static void checkCursor(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw SqlErrors.unsupported("results that scroll, or can be updated");
    }
  }

  public String nativeSQL(String text) {
    return text;
  }

  public boolean getAutoCommit() {
    return autoCommit;
  }

  public void setAutoCommit(boolean wanted) throws SQLException {
    if (wanted != autoCommit) {
      checkOwner();
      autoCommit = wanted;
      end("COMMIT");
    }
  }

  public void commit() throws SQLException {
    end("COMMIT");
  }

  public void rollback() throws SQLException {
    end("ROLLBACK");
  }

  public int getTransactionIsolation() {
    return isolation;
  }

  /** Below REPEATABLE READ, a transaction begins only with its first write. */
  public void setTransactionIsolation(int level) {
    isolation =
        level > Connection.TRANSACTION_READ_COMMITTED
            ? Connection.TRANSACTION_SERIALIZABLE
            : Connection.TRANSACTION_READ_COMMITTED;
  }

  public boolean isReadOnly() {
    return isReadOnly || address.isSnapshot();
  }

  public void setReadOnly(boolean wanted) {
    isReadOnly = wanted;
  }

  public String getSchema() {
    return session.scope().keyspace().toString();
  }

  public void setSchema(String keyspace) throws SQLException {
    prepare("USE \"" + keyspace.replace("\"", "\"\"") + "\"").execute();
  }

  public @Nullable String getCatalog() {
    return null;
  }

  public void setCatalog(@Nullable String ignored) {}

  public int getHoldability() {
    return ResultSet.CLOSE_CURSORS_AT_COMMIT;
  }

  public DatabaseMetaData getMetaData() {
    return new JdbcCatalog(this).facade;
  }

  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  public void clearWarnings() {}

  public void beginRequest() {}

  public void endRequest() {}

  public Properties getClientInfo() {
    return new Properties();
  }

  public void setClientInfo(String name, @Nullable String ignored) {}

  public boolean isValid(int seconds) {
    return !isClosed;
  }

  public boolean isClosed() {
    return isClosed;
  }

  public synchronized void close() throws SQLException {
    if (!isClosed) {
      end("ROLLBACK");
      isClosed = true;
      statements.forEach(JdbcStatement::close);
      release.run();
    }
  }

  public void abort(Executor unused) throws SQLException {
    close();
  }
}
