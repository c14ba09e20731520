package dev.colonnade.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.google.common.base.Splitter;
import dev.colonnade.cql.testing.NodeSessions;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.node.CassandraNode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file stands for the cluster that is built from it, however the server respells it. */
class AsTheServerSeesItTest {
  private static final String SIMPLE = "{'class': 'SimpleStrategy', 'replication_factor': 1}";

  private static CqlSession node;

  private final String keyspace = CassandraNode.newKeyspace();

  @BeforeAll
  static void connect() {
    node = NodeSessions.open();
  }

  @AfterAll
  static void disconnect() {
    node.close();
  }

  @AfterEach
  void dropKeyspace() {
    node.execute("DROP KEYSPACE IF EXISTS " + keyspace);
  }

  private String file(String replication, String statements) {
    return "CREATE KEYSPACE "
        + keyspace
        + " WITH replication = "
        + replication
        + "; USE "
        + keyspace
        + ";"
        + statements;
  }

  private void build(String file) {
    Splitter.on(';').trimResults().omitEmptyStrings().split(file).forEach(node::execute);
  }

  private static CqlSchema schemaOf(String file) {
    return Reading.of(List.of(Source.of("a.cql", file)), Dialect.CQL).cql().schema();
  }

  private static List<String> steps(String older, String newer) {
    SchemaDiff diff = SchemaDiff.between(schemaOf(older), schemaOf(newer));
    assertThat(diff.obstacles()).isEmpty();
    return diff.steps().stream().map(SchemaDiff.Step::statement).toList();
  }

  @Test
  void theHistoryOfAMigrationToolIsNoDrift() {
    String file = "CREATE TABLE boats (id int PRIMARY KEY);";
    String history = "CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean);";
    assertThat(steps(file + history, file)).isEmpty();
    assertThat(steps(file + history.replace("dirty", "other"), file))
        .containsExactly("DROP TABLE schema_migrations");
  }

  private void assertNodeHas(String file) {
    String described = NodeSessions.describe(node, keyspace);
    assertThat(steps(described, file)).isEmpty();
    assertThat(steps(file, described)).isEmpty();
  }

  private void assertNoDrift(String file) {
    assertThat(CqlChecker.strict("main").run(Source.of("a.cql", file)))
        .allMatch(each -> each.reason() == null);
    build(file);
    assertNodeHas(file);
  }

  @Test
  void optionsThatAreSpeltOtherwiseAreNoDrift() {
    List<String> options =
        List.of(
            "cdc = 'yes' AND caching = {} AND allow_auto_snapshot = 'NO' AND incremental_backups ="
                + " 0",
            "cdc = 1 AND caching = {'rows_per_partition': 0} AND compression = {'enabled': 'no'}",
            "caching = {'keys': 'all', 'rows_per_partition': '010'} AND compression = {} AND"
                + " memtable = default",
            "speculative_retry = '50.7ms' AND additional_write_policy = '99.12345PERCENTILE' AND"
                + " comment = 5",
            "speculative_retry = 'max(50ms, 99percentile)' AND additional_write_policy = 'none'",
            "compression = {'class': 'LZ4Compressor', 'enabled': 'TRUE', 'chunk_length_in_kb':"
                + " '064', 'min_compress_ratio': 0}",
            "compression = {'class': 'ZstdCompressor', 'min_compress_ratio': 2} AND"
                + " gc_grace_seconds = '010'",
            "compaction = {'class': 'UnifiedCompactionStrategy'} AND bloom_filter_fp_chance ="
                + " '1e-2'",
            "compaction = {'class': 'LeveledCompactionStrategy', 'enabled': 'TRUE',"
                + " 'min_threshold': '04'}");
    assertNoDrift(
        file(
            SIMPLE,
            String.join(
                "",
                IntStream.range(0, options.size())
                    .mapToObj(
                        i ->
                            "CREATE TABLE t"
                                + i
                                + " (k int PRIMARY KEY) WITH "
                                + options.get(i)
                                + ";")
                    .toList())));
  }

  @Test
  void aClassIsTheTypeThatTheServerMakesOfIt() {
    List<String> classes =
        List.of(
            "AsciiType",
            "BooleanType",
            "ByteType",
            "BytesType",
            "DateType",
            "DecimalType",
            "DoubleType",
            "DurationType",
            "EmptyType",
            "FloatType",
            "InetAddressType",
            "IntegerType",
            "LegacyTimeUUIDType",
            "LexicalUUIDType",
            "LongType",
            "ShortType",
            "SimpleDateType",
            "TimeType",
            "TimeUUIDType",
            "TimestampType",
            "UUIDType",
            "",
            "org.apache.cassandra.db.marshal.UTF8Type",
            "ReversedType(Int32Type)",
            "ListType(ListType(Int32Type))",
            "FrozenType(SetType(LexicalUUIDType))",
            "MapType(UTF8Type, LongType)",
            "TupleType(Int32Type,ListType(UTF8Type))",
            "VectorType(FloatType , 3)",
            "CompositeType(UTF8Type, LongType(reversed=true))",
            "DynamicCompositeType(i=>Int32Type, s=>UTF8Type)",
            "FrozenType(UserType(" + keyspace + ",7573,73:UTF8Type))");
    assertNoDrift(
        file(
            SIMPLE,
            "CREATE TYPE us (s text); CREATE TABLE t (k 'UTF8Type', a 'ReversedType(LongType)', b"
                + " 'Int32Type(reversed=true)', "
                + String.join(
                    "",
                    IntStream.range(0, classes.size())
                        .mapToObj(i -> "c" + i + " '" + classes.get(i) + "', ")
                        .toList())
                + "l list<'UTF8Type'>, PRIMARY KEY (k, a, b)) WITH CLUSTERING ORDER BY (a ASC, b"
                + " DESC)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'class': 'SimpleStrategy'} AND durable_writes = 'no'",
        "{'class': 'NetworkTopologyStrategy'}",
        "{'class': 'NetworkTopologyStrategy', 'replication_factor': 2, 'datacenter1': 1}"
      })
  void replicationThatTheServerSpellsOutIsNoDrift(String replication) {
    assertNoDrift(file(replication, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CREATE INDEX ON t (v)                                | CREATE INDEX by_v ON t (v)
          CREATE INDEX by_v ON t (v)                           | CREATE INDEX ON t (v)
          CREATE INDEX ON t (KEYS(m)); CREATE INDEX ON t (m)   | CREATE INDEX ON t (m); CREATE INDEX ON t (KEYS(m))
          ALTER TABLE t WITH comment = '' | CREATE INDEX ON t (KEYS(m)); CREATE INDEX ON t (m); DROP INDEX t_m_idx
          ALTER TABLE t WITH caching = {}                      | ALTER TABLE t WITH comment = ''
          ALTER TABLE t WITH comment = ''                      | ALTER TABLE t WITH caching = {'rows_per_partition': 'NONE'}
          ALTER TABLE t WITH cdc = 'yes'                       | ALTER TABLE t WITH cdc = 'no'
          """)
  void aFileAndItsNodeNeedTheSameSteps(String older, String newer) {
    String table = "CREATE TABLE t (k int PRIMARY KEY, v text, m map<text, int>);";
    String wanted = file(SIMPLE, table + newer);
    build(file(SIMPLE, table + older));

    List<String> steps = steps(file(SIMPLE, table + older), wanted);

    assertThat(steps)
        .isNotEmpty()
        .hasSameElementsAs(steps(NodeSessions.describe(node, keyspace), wanted));
    steps.forEach(node::execute);
    assertNodeHas(wanted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cdc = 'maybe'",
        "read_repair = none",
        "caching = {'keys': 'some'}",
        "speculative_retry = '100p'",
        "speculative_retry = 'min(5ms,6ms)'"
      })
  void anOptionThatTheServerCannotReadIsRefused(String option) {
    String file = file(SIMPLE, "CREATE TABLE t (k int PRIMARY KEY) WITH " + option);

    assertThatThrownBy(() -> build(file)).isInstanceOf(QueryValidationException.class);
    assertThat(CqlChecker.strict("main").run(Source.of("a.cql", file)))
        .last()
        .matches(Verdict::isRefused);
  }
}
