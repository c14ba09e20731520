package dev.colonnade.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.primitives.ImmutableLongArray;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.query.Prepared;
import dev.colonnade.query.Result;
import dev.colonnade.query.Rows;
import dev.colonnade.values.Tuple;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A {@link Statement}. */
class JdbcStatement extends JdbcObject {
  private static final Facade<Statement> FACADE =
      new Facade<>(Statement.class, JdbcStatement.class);

  /** One statement of a batch. */
  interface Queued {
    long update() throws SQLException;
  }

  final JdbcConnection connection;
  final List<Queued> batch = new ArrayList<>();

  private final Supplier<Statement> facade = Suppliers.memoize(this::newFacade);
  private @Nullable JdbcResults results;
  private long updated = -1;
  private long maxRows;
  private int fetchSize;
  private @Nullable SQLWarning warning;
  private boolean isClosed;

  JdbcStatement(JdbcConnection connection) {
    this.connection = connection;
  }

  Statement newFacade() {
    return FACADE.over(this);
  }

  Statement facade() {
    return facade.get();
  }

  @Override
  boolean isOpen() {
    return !isClosed;
  }

  /** Returns whether there are results. */
  @CanIgnoreReturnValue
  final boolean run(Prepared statement, @Nullable Object... parameters) throws SQLException {
    closeResults();
    updated = -1;
    warning = null;
    Result result = connection.run(statement, parameters);
    if (result instanceof Result.Done done) {
      updated = done.records();
      warning = done.isNews() ? new SQLWarning(done.message()) : null;
    } else if (result instanceof Rows rows) {
      results = new JdbcResults(rows, maxRows, facade());
    } else {
      results =
          JdbcResults.of(
              ((Result.Text) result).text().lines().map(Tuple::of).toList(), "line text", facade());
    }
    return results != null;
  }

  final ResultSet query(Prepared statement, @Nullable Object... parameters) throws SQLException {
    if (!statement.isReadOnly()) {
      throw SqlErrors.of(
          SqlErrors.NO_RESULTS, "this statement gives no results: run it with executeUpdate");
    }
    run(statement, parameters);
    return requireNonNull(getResultSet());
  }

  final long update(Prepared statement, @Nullable Object... parameters) throws SQLException {
    if (statement.isReadOnly()) {
      throw SqlErrors.of(
          SqlErrors.REFUSED, "this statement gives results: run it with executeQuery");
    }
    run(statement, parameters);
    return updated;
  }

  final void closeResults() {
    if (results != null) {
      results.close();
      results = null;
    }
  }

  public boolean execute(String text) throws SQLException {
    return run(connection.prepare(text));
  }

  public boolean execute(String text, int generatedKeys) throws SQLException {
    return execute(text);
  }

  public ResultSet executeQuery(String text) throws SQLException {
    return query(connection.prepare(text));
  }

  public long executeLargeUpdate(String text) throws SQLException {
    return update(connection.prepare(text));
  }

  public int executeUpdate(String text) throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate(text));
  }

  public int executeUpdate(String text, int generatedKeys) throws SQLException {
    return executeUpdate(text);
  }

  public void addBatch(String text) {
    batch.add(() -> executeLargeUpdate(text));
  }

  public void clearBatch() {
    batch.clear();
  }

  /** It stops at the first failure. */
  public long[] executeLargeBatch() throws SQLException {
    ImmutableLongArray.Builder counts = ImmutableLongArray.builder(batch.size());
    try {
      for (Queued each : batch) {
        counts.add(each.update());
      }
      return counts.build().toArray();
    } catch (SQLException | ColonnadeException e) {
      SQLException cause =
          e instanceof ColonnadeException failure
              ? SqlErrors.of(failure, SqlErrors.BAD_VALUE)
              : (SQLException) e;
      throw new BatchUpdateException(
          cause.getMessage(), cause.getSQLState(), 0, counts.build().toArray(), cause);
    } finally {
      batch.clear();
    }
  }

  public int[] executeBatch() throws SQLException {
    return LongStream.of(executeLargeBatch()).mapToInt(Ints::saturatedCast).toArray();
  }

  public @Nullable ResultSet getResultSet() {
    return results == null ? null : results.facade;
  }

  public ResultSet getGeneratedKeys() {
    return JdbcResults.of(List.of(), "", facade()).facade;
  }

  public long getLargeUpdateCount() {
    return updated;
  }

  public int getUpdateCount() {
    return Ints.saturatedCast(updated);
  }

  public boolean getMoreResults() {
    closeResults();
    updated = -1;
    return false;
  }

  public int getMaxRows() {
    return Ints.saturatedCast(maxRows);
  }

  public void setMaxRows(int most) {
    maxRows = most;
  }

  public void setLargeMaxRows(long most) {
    maxRows = most;
  }

  public int getFetchSize() {
    return fetchSize;
  }

  /** Results stream, whatever this says. */
  public void setFetchSize(int hint) {
    fetchSize = hint;
  }

  public int getQueryTimeout() {
    return 0;
  }

  public void setQueryTimeout(int seconds) throws SQLException {
    if (seconds != 0) {
      throw SqlErrors.unsupported("a time-out: interrupt the thread instead");
    }
  }

  public void setEscapeProcessing(boolean ignored) {}

  public void setPoolable(boolean ignored) {}

  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  public @Nullable SQLWarning getWarnings() {
    return warning;
  }

  public void clearWarnings() {
    warning = null;
  }

  public Connection getConnection() {
    return connection.facade;
  }

  public boolean isClosed() {
    return isClosed;
  }

  public void close() {
    isClosed = true;
    closeResults();
    connection.forget(this);
  }
}
