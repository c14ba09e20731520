package dev.colonnade.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.colonnade.query.Prepared;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/**
 * A {@link PreparedStatement}. A value is read as the type that the statement needs there,
 * whichever setter gave it.
 */
final class JdbcPreparedStatement extends JdbcStatement {
  private static final Facade<PreparedStatement> FACADE =
      new Facade<>(PreparedStatement.class, JdbcPreparedStatement.class);
  private static final Object UNSET = new Object();

  private final Prepared statement;
  private final @Nullable Object[] parameters;

  JdbcPreparedStatement(JdbcConnection connection, Prepared statement) {
    super(connection);
    this.statement = statement;
    this.parameters = new Object[statement.parameterCount()];
    clearParameters();
  }

  @Override
  Statement newFacade() {
    return FACADE.over(this);
  }

  @Override
  PreparedStatement facade() {
    return (PreparedStatement) super.facade();
  }

  /** All the setters come here. Those of streams, large objects and the like are not supported. */
  @Override
  @Nullable Object otherwise(Object facade, Method method, @Nullable Object[] arguments)
      throws Throwable {
    if (!method.getName().startsWith("set")
        || arguments.length < 2
        || !JdbcValues.isValue(method.getParameterTypes()[1])) {
      return super.otherwise(facade, method, arguments);
    }
    int number = (int) requireNonNull(arguments[0]);
    if (number < 1 || number > parameters.length) {
      throw SqlErrors.of(
          SqlErrors.NO_SUCH_INDEX,
          "the statement has no parameter " + number + ": it has " + parameters.length);
    }
    Calendar calendar = arguments[arguments.length - 1] instanceof Calendar given ? given : null;
    parameters[number - 1] =
        method.getName().equals("setNull") ? null : JdbcValues.fromJdbc(arguments[1], calendar);
    return null;
  }

  public void clearParameters() {
    Arrays.fill(parameters, UNSET);
  }

  private @Nullable Object[] given() throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i] == UNSET) {
        throw SqlErrors.of(
            SqlErrors.WRONG_PARAMETERS, "parameter " + (i + 1) + " was given no value");
      }
    }
    return parameters;
  }

  public boolean execute() throws SQLException {
    return run(statement, given());
  }

  public ResultSet executeQuery() throws SQLException {
    return query(statement, given());
  }

  public long executeLargeUpdate() throws SQLException {
    return update(statement, given());
  }

  public int executeUpdate() throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate());
  }

  public void addBatch() throws SQLException {
    @Nullable Object[] now = given().clone();
    batch.add(() -> update(statement, now));
  }

  /** It is known once the statement has run. */
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet results = getResultSet();
    return results == null ? null : results.getMetaData();
  }
}
