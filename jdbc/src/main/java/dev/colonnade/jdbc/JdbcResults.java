package dev.colonnade.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Defaults;
import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Primitives;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.query.Rows;
import dev.colonnade.values.Tuple;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Calendar;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link ResultSet}, which goes forward and streams. */
final class JdbcResults extends JdbcObject {
  private static final Facade<ResultSet> FACADE = new Facade<>(ResultSet.class, JdbcResults.class);

  final ResultSet facade = FACADE.over(this);

  private final Iterator<Tuple> rows;
  private final Runnable release;
  private final long most;
  private final @Nullable Statement statement;

  /** Most readers go by number, and never ask for these. */
  private final Supplier<JdbcColumns> columns;

  private @Nullable Tuple row;
  private long number;
  private boolean wasNull;
  private boolean isClosed;

  /** With {@code most} 0, it gives them all. */
  JdbcResults(Rows rows, long most, Statement statement) {
    this(rows, rows::close, most, () -> new JdbcColumns(rows.headings(), rows.types()), statement);
  }

  private JdbcResults(
      Iterator<Tuple> rows,
      Runnable release,
      long most,
      Supplier<JdbcColumns> columns,
      @Nullable Statement statement) {
    this.rows = rows;
    this.release = release;
    this.most = most > 0 ? most : Long.MAX_VALUE;
    this.columns = Suppliers.memoize(columns::get);
    this.statement = statement;
  }

  /** {@code columns} is a list such as {@code "name text, size int"}. */
  static JdbcResults of(List<Tuple> rows, String columns, @Nullable Statement statement) {
    return new JdbcResults(
        rows.iterator(), () -> {}, 0, () -> JdbcColumns.parse(columns), statement);
  }

  @Override
  boolean isOpen() {
    return !isClosed;
  }

  /**
   * All the getters come here, but for the commonest. Those of streams, large objects and the like
   * are not supported.
   */
  @Override
  @Nullable Object otherwise(Object facade, Method method, @Nullable Object[] arguments)
      throws Throwable {
    if (!method.getName().startsWith("get")
        || arguments.length == 0
        || !JdbcValues.isValue(method.getReturnType())) {
      return super.otherwise(facade, method, arguments);
    }
    int column =
        arguments[0] instanceof String label
            ? findColumn(label)
            : (int) requireNonNull(arguments[0]);
    Object last = arguments[arguments.length - 1];
    Class<?> type = last instanceof Class<?> wanted ? wanted : method.getReturnType();
    Object value =
        get(column, Primitives.wrap(type), last instanceof Calendar calendar ? calendar : null);
    return value == null ? Defaults.defaultValue(method.getReturnType()) : value;
  }

  private @Nullable Object get(int column, Class<?> type, @Nullable Calendar calendar)
      throws SQLException {
    if (row == null) {
      throw SqlErrors.of(
          SqlErrors.NO_CURRENT_ROW, "the results are not at a row: next() must return true first");
    }
    Object value = row.get(JdbcColumns.indexOf(column, row.size()));
    wasNull = value == null;
    try {
      return value == null
          ? null
          : JdbcValues.toJdbc(
              value, type == Object.class ? columns.get().classAt(column) : type, calendar);
    } catch (InvalidInputException e) {
      throw SqlErrors.of(e.at(columns.get().getColumnLabel(column)), SqlErrors.BAD_VALUE);
    }
  }

  public @Nullable String getString(int column) throws SQLException {
    return (String) get(column, String.class, null);
  }

  public long getLong(int column) throws SQLException {
    return get(column, Long.class, null) instanceof Long value ? value : 0;
  }

  public boolean next() {
    row = null;
    if (number < most && rows.hasNext()) {
      row = rows.next();
      number++;
    } else {
      release.run();
    }
    return row != null;
  }

  public boolean wasNull() {
    return wasNull;
  }

  public int findColumn(String label) throws SQLException {
    return columns.get().numberOf(label);
  }

  public ResultSetMetaData getMetaData() {
    return columns.get().facade;
  }

  public int getRow() {
    return row == null ? 0 : Ints.saturatedCast(number);
  }

  public boolean rowDeleted() {
    return false;
  }

  public boolean rowInserted() {
    return false;
  }

  public boolean rowUpdated() {
    return false;
  }

  public int getType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  public int getConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  public int getFetchSize() {
    return 0;
  }

  public void setFetchSize(int ignored) {}

  public @Nullable Statement getStatement() {
    return statement;
  }

  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  public void clearWarnings() {}

  public boolean isClosed() {
    return isClosed;
  }

  public void close() {
    isClosed = true;
    release.run();
  }
}
