package dev.colonnade.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import java.lang.reflect.Method;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A {@link ResultSetMetaData}. */
final class JdbcColumns extends JdbcObject {
  private static final Facade<ResultSetMetaData> FACADE =
      new Facade<>(ResultSetMetaData.class, JdbcColumns.class);

  /**
   * What is so of every column. A result does not know the table of its fields, and no type has a
   * declared size.
   */
  private static final ImmutableMap<String, Object> CONSTANTS =
      ImmutableMap.<String, Object>builder()
          .put("getCatalogName", "")
          .put("getSchemaName", "")
          .put("getTableName", "")
          .put("getPrecision", 0)
          .put("getScale", 0)
          .put("getColumnDisplaySize", 24)
          .put("isNullable", ResultSetMetaData.columnNullableUnknown)
          .put("isAutoIncrement", false)
          .put("isCurrency", false)
          .put("isSearchable", true)
          .put("isReadOnly", true)
          .put("isWritable", false)
          .put("isDefinitelyWritable", false)
          .buildOrThrow();

  final ResultSetMetaData facade = FACADE.over(this);

  private final List<String> labels;
  private final List<FieldType> types;
  private final List<Class<?>> classes;
  private final Map<String, Integer> numbers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  JdbcColumns(List<String> labels, List<FieldType> types) {
    this.labels = labels;
    this.types = types;
    this.classes = types.stream().<Class<?>>map(JdbcValues::classOf).toList();
    for (int i = 0; i < labels.size(); i++) {
      numbers.putIfAbsent(labels.get(i), i + 1);
    }
  }

  /** Reads a list such as {@code "name, size int"}. A column with no type is text. */
  static JdbcColumns parse(String list) {
    List<List<String>> columns =
        Splitter.on(", ")
            .omitEmptyStrings()
            .splitToStream(list)
            .map(Splitter.on(' ')::splitToList)
            .toList();
    return new JdbcColumns(
        columns.stream().map(words -> words.get(0)).toList(),
        columns.stream().map(words -> FieldType.named(Iterables.get(words, 1, "text"))).toList());
  }

  static int indexOf(int column, int count) throws SQLException {
    if (column < 1 || column > count) {
      throw SqlErrors.of(
          SqlErrors.NO_SUCH_INDEX,
          "the results have no column " + column + ": they have 1 to " + count);
    }
    return column - 1;
  }

  int numberOf(String label) throws SQLException {
    Integer number = numbers.get(label);
    if (number == null) {
      throw SqlErrors.of(
          SqlErrors.NO_SUCH_COLUMN,
          "the results have no column '" + label + "': they have " + String.join(", ", labels));
    }
    return number;
  }

  Class<?> classAt(int column) throws SQLException {
    return classes.get(indexOf(column, classes.size()));
  }

  private FieldType typeAt(int column) throws SQLException {
    return types.get(indexOf(column, types.size()));
  }

  @Override
  Object otherwise(Object facade, Method method, @Nullable Object[] arguments) {
    return requireNonNull(CONSTANTS.get(method.getName()));
  }

  public int getColumnCount() {
    return labels.size();
  }

  public String getColumnLabel(int column) throws SQLException {
    return labels.get(indexOf(column, labels.size()));
  }

  public String getColumnName(int column) throws SQLException {
    return getColumnLabel(column);
  }

  public int getColumnType(int column) throws SQLException {
    return JdbcValues.typeOf(typeAt(column)).getVendorTypeNumber();
  }

  public String getColumnTypeName(int column) throws SQLException {
    return typeAt(column).shortName();
  }

  public String getColumnClassName(int column) throws SQLException {
    return classAt(column).getName();
  }

  public boolean isSigned(int column) throws SQLException {
    return typeAt(column).kind().isNumeric();
  }

  public boolean isCaseSensitive(int column) throws SQLException {
    return typeAt(column).kind() == Kind.TEXT;
  }
}
