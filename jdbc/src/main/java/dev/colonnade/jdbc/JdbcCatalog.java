package dev.colonnade.jdbc;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Defaults;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link DatabaseMetaData}. A keyspace is a schema, a family is a table, and there are no
 * catalogs.
 */
final class JdbcCatalog extends JdbcObject {
  private static final Facade<DatabaseMetaData> FACADE =
      new Facade<>(DatabaseMetaData.class, JdbcCatalog.class);

  private static final ImmutableMap<String, Object> CONSTANTS =
      ImmutableMap.<String, Object>builder()
          .put("getDatabaseProductName", "Colonnade")
          .put("getDriverName", "Colonnade")
          .put("getDatabaseProductVersion", ColonnadeDriver.VERSION)
          .put("getDriverVersion", ColonnadeDriver.VERSION)
          .put("getDatabaseMajorVersion", ColonnadeDriver.partOfVersion(0))
          .put("getDatabaseMinorVersion", ColonnadeDriver.partOfVersion(1))
          .put("getDriverMajorVersion", ColonnadeDriver.partOfVersion(0))
          .put("getDriverMinorVersion", ColonnadeDriver.partOfVersion(1))
          .put("getJDBCMajorVersion", 4)
          .put("getJDBCMinorVersion", 3)
          .put("getIdentifierQuoteString", "\"")
          .put("getSearchStringEscape", "\\")
          .put("getCatalogSeparator", ".")
          .put("getSchemaTerm", "keyspace")
          .put(
              "getSQLKeywords",
              "ALLOW,APPLY,COPY,ENTITY,EXPECT,EXPLAIN,FAMILY,FILTERING,KEYSPACE,LIMIT,TTL,USE")
          .put("getSQLStateType", DatabaseMetaData.sqlStateSQL)
          .put("getDefaultTransactionIsolation", Connection.TRANSACTION_SERIALIZABLE)
          .put("getResultSetHoldability", ResultSet.CLOSE_CURSORS_AT_COMMIT)
          .put("getRowIdLifetime", RowIdLifetime.ROWID_UNSUPPORTED)
          .buildOrThrow();

  /** The questions whose answer is yes. */
  private static final ImmutableSet<String> TRUE =
      ImmutableSet.copyOf(
          Splitter.on(CharMatcher.whitespace())
              .omitEmptyStrings()
              .split(
                  """
                  allTablesAreSelectable nullPlusNonNullIsNull nullsAreSortedAtEnd storesMixedCaseIdentifiers storesMixedCaseQuotedIdentifiers
                  supportsAlterTableWithAddColumn supportsAlterTableWithDropColumn supportsBatchUpdates supportsColumnAliasing supportsCorrelatedSubqueries
                  supportsExpressionsInOrderBy supportsFullOuterJoins supportsGroupBy supportsGroupByBeyondSelect supportsGroupByUnrelated
                  supportsLimitedOuterJoins supportsMultipleTransactions supportsNonNullableColumns supportsOpenStatementsAcrossCommit
                  supportsOpenStatementsAcrossRollback supportsOrderByUnrelated supportsOuterJoins supportsSchemasInDataManipulation
                  supportsSchemasInTableDefinitions supportsSubqueriesInComparisons supportsSubqueriesInExists supportsSubqueriesInIns
                  supportsTableCorrelationNames supportsTransactions supportsUnion supportsUnionAll
                  """));

  private static final String TABLE = "TABLE_CAT, TABLE_SCHEM, TABLE_NAME, ";

  final DatabaseMetaData facade = FACADE.over(this);

  private final JdbcConnection connection;

  JdbcCatalog(JdbcConnection connection) {
    this.connection = connection;
  }

  @Override
  boolean isOpen() {
    return connection.isOpen();
  }

  /**
   * Anything else is not supported, has no known limit, or is a list of things that a store has
   * none of.
   */
  @Override
  @Nullable Object otherwise(Object facade, Method method, @Nullable Object[] arguments) {
    Class<?> type = method.getReturnType();
    if (type == boolean.class) {
      return TRUE.contains(method.getName());
    }
    return CONSTANTS.getOrDefault(
        method.getName(),
        type == ResultSet.class
            ? results(Stream.of(), "")
            : type == String.class ? "" : Defaults.defaultValue(type));
  }

  private static ResultSet results(Stream<Tuple> rows, String columns) {
    return JdbcResults.of(rows.toList(), columns, null).facade;
  }

  private Schema schema() {
    return connection.session.scope().schema();
  }

  /** A null pattern fits every name, and names ignore case. */
  private static Predicate<Name> like(@Nullable String pattern) {
    String regex =
        Pattern.compile("\\\\.|.", Pattern.DOTALL)
            .matcher(requireNonNullElse(pattern, "%"))
            .replaceAll(
                token ->
                    Matcher.quoteReplacement(
                        token.group().equals("%")
                            ? ".*"
                            : token.group().equals("_")
                                ? "."
                                : Pattern.quote(token.group().replaceFirst("^\\\\(?=.)", ""))));
    Pattern compiled =
        Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    return name -> compiled.matcher(name.toString()).matches();
  }

  private static Predicate<Name> named(@Nullable String wanted) {
    return name -> wanted == null || name.toString().equalsIgnoreCase(wanted);
  }

  private Stream<FamilySchema> tables(Predicate<Name> keyspace, Predicate<Name> name) {
    return schema().tables().stream()
        .filter(table -> keyspace.test(table.name().keyspace()) && name.test(table.name().name()))
        .sorted(Comparator.comparing(table -> table.name().toString()));
  }

  private static Tuple about(FamilySchema table, @Nullable Object... more) {
    return Tuple.copyOf(
        Stream.concat(
                Stream.of(null, table.name().keyspace().toString(), table.name().name().toString()),
                Arrays.stream(more))
            .toList());
  }

  private String typeOf(FamilySchema table) {
    return schema().find(table.name()).orElseThrow() instanceof ViewSchema ? "VIEW" : "TABLE";
  }

  public ResultSet getCatalogs() {
    return results(Stream.of(), "TABLE_CAT");
  }

  public ResultSet getSchemas() {
    return getSchemas(null, null);
  }

  public ResultSet getSchemas(@Nullable String catalog, @Nullable String pattern) {
    return results(
        schema().keyspaces().stream()
            .filter(like(pattern))
            .map(Name::toString)
            .sorted()
            .map(name -> Tuple.of(name, null)),
        "TABLE_SCHEM, TABLE_CATALOG");
  }

  public ResultSet getTableTypes() {
    return results(Stream.of("TABLE", "VIEW").map(Tuple::of), "TABLE_TYPE");
  }

  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String keyspace,
      @Nullable String name,
      String @Nullable [] types) {
    return results(
        tables(like(keyspace), like(name))
            .filter(table -> types == null || List.of(types).contains(typeOf(table)))
            .sorted(Comparator.comparing(this::typeOf))
            .map(table -> about(table, typeOf(table), null, null, null, null, null, null)),
        TABLE
            + "TABLE_TYPE, REMARKS, TYPE_CAT, TYPE_SCHEM, TYPE_NAME, SELF_REFERENCING_COL_NAME,"
            + " REF_GENERATION");
  }

  /**
   * Returns the fields of {@code SELECT *}, which leaves out those that a view keeps for itself.
   */
  private List<Field> fieldsOf(FamilySchema table) {
    return table.fields().stream()
        .filter(field -> !HiddenNames.contains(field.name().toString()))
        .toList();
  }

  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String keyspace,
      @Nullable String name,
      @Nullable String column) {
    Predicate<Name> wanted = like(column);
    return results(
        tables(like(keyspace), like(name))
            .flatMap(
                table ->
                    fieldsOf(table).stream()
                        .filter(field -> wanted.test(field.name()))
                        .map(field -> columnOf(table, field))),
        TABLE
            + "COLUMN_NAME, DATA_TYPE int, TYPE_NAME, COLUMN_SIZE int, BUFFER_LENGTH int,"
            + " DECIMAL_DIGITS int, NUM_PREC_RADIX int, NULLABLE int, REMARKS, COLUMN_DEF,"
            + " SQL_DATA_TYPE int, SQL_DATETIME_SUB int, CHAR_OCTET_LENGTH int, ORDINAL_POSITION"
            + " int, IS_NULLABLE, SCOPE_CATALOG, SCOPE_SCHEMA, SCOPE_TABLE, SOURCE_DATA_TYPE int,"
            + " IS_AUTOINCREMENT, IS_GENERATEDCOLUMN");
  }

  private Tuple columnOf(FamilySchema table, Field field) {
    String byDefault = field.defaultValue() == null ? null : Values.toLiteral(field.defaultValue());
    List<@Nullable Object> values = Arrays.asList(new Object[21]);
    values.set(0, field.name().toString());
    values.set(1, JdbcValues.typeOf(field.type()).getVendorTypeNumber());
    values.set(2, field.type().shortName());
    values.set(
        7, field.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls);
    values.set(9, byDefault);
    values.set(13, fieldsOf(table).indexOf(field) + 1);
    values.set(14, field.nullable() ? "YES" : "NO");
    values.set(19, "NO");
    values.set(20, "NO");
    return about(table, values.toArray());
  }

  /** It is the row key and the column name of a family. */
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String keyspace, String name) {
    return results(
        tables(named(keyspace), named(name))
            .filter(table -> typeOf(table).equals("TABLE"))
            .flatMap(
                table ->
                    table.identityNames().stream()
                        .sorted(Comparator.comparing(Name::toString))
                        .map(
                            field ->
                                about(table, field.toString(), table.indexOf(field) + 1, null))),
        TABLE + "COLUMN_NAME, KEY_SEQ int, PK_NAME");
  }

  /** The sorted views of a table are its indexes. */
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String keyspace,
      String name,
      boolean onlyUnique,
      boolean approximate) {
    return results(
        tables(named(keyspace), named(name))
            .flatMap(
                table ->
                    schema().viewsOf(table.name()).stream()
                        .filter(
                            view -> view.computation() == null && (view.unique() || !onlyUnique))
                        .sorted(Comparator.comparing(view -> !view.unique()))
                        .flatMap(
                            view ->
                                Streams.mapWithIndex(
                                    Stream.concat(view.key().stream(), view.columnName().stream()),
                                    (part, i) ->
                                        about(
                                            table,
                                            !view.unique(),
                                            null,
                                            view.name().name().toString(),
                                            DatabaseMetaData.tableIndexOther,
                                            i + 1,
                                            part.field().toString(),
                                            part.direction() == Direction.ASC ? "A" : "D",
                                            null,
                                            null,
                                            null)))),
        TABLE
            + "NON_UNIQUE boolean, INDEX_QUALIFIER, INDEX_NAME, TYPE int, ORDINAL_POSITION int,"
            + " COLUMN_NAME, ASC_OR_DESC, CARDINALITY bigint, PAGES bigint, FILTER_CONDITION");
  }

  public ResultSet getTypeInfo() {
    return results(
        Stream.of(
                "bigint",
                "blob",
                "boolean",
                "date",
                "datetime",
                "decimal",
                "double",
                "float",
                "int",
                "text",
                "timestamp",
                "uuid",
                "varint")
            .map(
                name ->
                    Map.entry(name, JdbcValues.typeOf(FieldType.named(name)).getVendorTypeNumber()))
            .sorted(Map.Entry.comparingByValue())
            .map(
                type ->
                    Tuple.of(
                        type.getKey(),
                        type.getValue(),
                        0,
                        null,
                        null,
                        null,
                        DatabaseMetaData.typeNullable,
                        type.getKey().equals("text"),
                        DatabaseMetaData.typeSearchable,
                        false,
                        false,
                        false,
                        null,
                        0,
                        0,
                        null,
                        null,
                        10)),
        "TYPE_NAME, DATA_TYPE int, PRECISION int, LITERAL_PREFIX, LITERAL_SUFFIX, CREATE_PARAMS,"
            + " NULLABLE int, CASE_SENSITIVE boolean, SEARCHABLE int, UNSIGNED_ATTRIBUTE boolean,"
            + " FIXED_PREC_SCALE boolean, AUTO_INCREMENT boolean, LOCAL_TYPE_NAME, MINIMUM_SCALE"
            + " int, MAXIMUM_SCALE int, SQL_DATA_TYPE int, SQL_DATETIME_SUB int, NUM_PREC_RADIX"
            + " int");
  }

  public boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY;
  }

  public boolean supportsResultSetConcurrency(int type, int concurrency) {
    return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
  }

  public boolean supportsTransactionIsolationLevel(int level) {
    return level != Connection.TRANSACTION_NONE;
  }

  public boolean isReadOnly() {
    return connection.isReadOnly();
  }

  public String getURL() {
    return connection.address.url();
  }

  public Connection getConnection() {
    return connection.facade;
  }
}
