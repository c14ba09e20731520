package dev.colonnade.cql;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.colonnade.ddl.source.Place;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What only ScyllaDB, DataStax Enterprise or Amazon Keyspaces has, and so is not judged. */
public final class OtherServers {
  static final Set<String> OPTIONS =
      Set.of(
          "tablets",
          "tombstone_gc",
          "paxos_grace_seconds",
          "synchronous_updates",
          "per_partition_rate_limit",
          "nodesync",
          "graph_engine",
          "storage",
          "custom_properties",
          "tags");

  static final Set<String> INDEX_OPTIONS =
      Set.of("index_analyzer", "query_analyzer", "source_model");

  /** The strategies of compaction and replication, and the compressors. */
  static final Set<String> CLASSES =
      Set.of(
          "IncrementalCompactionStrategy",
          "InMemoryCompactionStrategy",
          "MemoryOnlyStrategy",
          "TieredCompactionStrategy",
          "EverywhereStrategy",
          "SingleRegionStrategy",
          "LZ4WithDictsCompressor",
          "ZstdWithDictsCompressor",
          "Encryptor",
          "EncryptingLZ4Compressor",
          "EncryptingSnappyCompressor",
          "EncryptingDeflateCompressor");

  /** The classes of their types. */
  public static final Set<String> TYPES =
      Set.of("PointType", "LineStringType", "PolygonType", "DateRangeType");

  /** The names, with their keyspaces, of the tables that those servers make themselves. */
  private static final Pattern TABLES =
      Pattern.compile(
          "(dse_(system|system_local|security|perf|leases|insights|analytics)|solr_admin"
              + "|system_(distributed_everywhere|schema_mcs|multiregion_info))\\..*|.*_scylla_cdc_log");

  private static final String SCYLLA = "ScyllaDB";
  private static final String DSE = "DataStax Enterprise";
  private static final String AMAZON = "Amazon Keyspaces";

  /** Words that Cassandra stumbles over, in lower case. */
  private static final Map<String, String> PHRASES =
      ImmutableMap.<String, String>builder()
          .put("using service level", SCYLLA)
          .put("mutation_fragments (", SCYLLA)
          .put("solr_query", DSE)
          .put("reload search index", DSE)
          .put("rebuild search index", DSE)
          .put("commit search index", DSE)
          .put("vertex label", DSE)
          .put("edge label", DSE)
          .put("bm25 of", DSE)
          .put("geo_distance (", DSE)
          .put("restore table", AMAZON)
          .put("add tags {", AMAZON)
          .put("drop tags {", AMAZON)
          .buildOrThrow();

  private OtherServers() {}

  static boolean hasTable(CqlName keyspace, CqlName table) {
    return TABLES.matcher(keyspace.stored() + "." + table.stored()).matches();
  }

  /** Returns the note on a statement whose fault is in words that another server takes. */
  static Optional<Refusal> phraseAt(Place fault, RawStatement raw) {
    int at =
        (int) raw.tokens().stream().filter(token -> token.getStopIndex() < fault.start()).count();
    for (Map.Entry<String, String> phrase : PHRASES.entrySet()) {
      List<String> words = Splitter.on(' ').splitToList(phrase.getKey());
      for (int start = Math.max(0, at - words.size() + 1); start <= at; start++) {
        if (IntStream.range(start, start + words.size())
            .mapToObj(raw::word)
            .toList()
            .equals(words)) {
          String name = phrase.getKey().replaceFirst(" \\W$", "");
          return Optional.of(
              Refusal.notJudged(fault, "'" + name + "' is for " + phrase.getValue()));
        }
      }
    }
    return Optional.empty();
  }
}
