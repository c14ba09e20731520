package dev.colonnade.cql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of tables and keyspaces: their defaults, and which values mean the same. */
final class Options {
  /** The options that take one value, each with its default. */
  static final Map<String, String> SCALARS =
      ImmutableMap.<String, String>builder()
          .put("additional_write_policy", "'99p'")
          .put("allow_auto_snapshot", "true")
          .put("bloom_filter_fp_chance", "0.01")
          .put("cdc", "false")
          .put("comment", "''")
          .put("crc_check_chance", "1.0")
          .put("default_time_to_live", "0")
          .put("gc_grace_seconds", "864000")
          .put("incremental_backups", "true")
          .put("max_index_interval", "2048")
          .put("memtable", "'default'")
          .put("memtable_flush_period_in_ms", "0")
          .put("min_index_interval", "128")
          .put("read_repair", "'BLOCKING'")
          .put("speculative_retry", "'99p'")
          .buildOrThrow();

  /** The options that take a map, each with its default. */
  static final Map<String, Map<String, String>> MAPS =
      ImmutableMap.of(
          "caching", ImmutableMap.of("keys", "ALL", "rows_per_partition", "NONE"),
          "compaction",
              ImmutableMap.of(
                  "class",
                  "SizeTieredCompactionStrategy",
                  "max_threshold",
                  "32",
                  "min_threshold",
                  "4"),
          "compression", ImmutableMap.of("class", "LZ4Compressor", "chunk_length_in_kb", "16"));

  private static final Pattern OWN_PACKAGE = Pattern.compile("^org\\.apache\\.cassandra\\.[a-z.]+");

  private Options() {}

  static String textOf(Term value) {
    return value instanceof Term.Constant constant ? constant.text() : value.toString();
  }

  /** Returns the entries of a map as text, with Cassandra's own classes by their simple names. */
  static Map<String, String> entriesOf(@Nullable Term value) {
    Map<String, String> entries = new LinkedHashMap<>();
    if (value instanceof Term.Entries map) {
      Streams.forEachPair(
          map.keys().stream(),
          map.values().stream(),
          (key, each) ->
              entries.put(textOf(key), OWN_PACKAGE.matcher(textOf(each)).replaceFirst("")));
    }
    return entries;
  }

  static String defaultOf(String name) {
    return MAPS.containsKey(name)
        ? CqlPrinter.map(MAPS.get(name))
        : requireNonNull(SCALARS.get(name));
  }

  /** Returns what an ALTER must set, in CQL, to turn one table's options into another's. */
  static Map<String, String> changes(Map<String, Term> older, Map<String, Term> newer) {
    Map<String, String> changes = new TreeMap<>();
    for (String name : Sets.union(SCALARS.keySet(), MAPS.keySet())) {
      // Its default is 0.1 if the table was created as leveled, and else 0.01. Either may be meant.
      boolean isEitherDefault =
          name.equals("bloom_filter_fp_chance")
              && !(older.containsKey(name) && newer.containsKey(name))
              && Stream.of(older, newer)
                  .allMatch(
                      options ->
                          Set.of("0.01", "0.1").contains(canonical(name, options.get(name))));
      if (!isEitherDefault
          && !canonical(name, older.get(name)).equals(canonical(name, newer.get(name)))) {
        changes.put(name, newer.containsKey(name) ? newer.get(name).toString() : defaultOf(name));
      }
    }
    return changes;
  }

  /** Returns a text that is the same for all the ways to write one setting. */
  private static String canonical(String name, @Nullable Term value) {
    if (MAPS.containsKey(name)) {
      Map<String, String> entries = new TreeMap<>(MAPS.get(name));
      entries.putAll(entriesOf(value));
      entries.remove("enabled", "true");
      boolean isOff =
          name.equals("compression")
              && value != null
              && (entriesOf(value).isEmpty() || "false".equalsIgnoreCase(entries.get("enabled")));
      return isOff ? "off" : Ascii.toLowerCase(entries.toString());
    }
    String text = value != null ? textOf(value) : CharMatcher.is('\'').trimFrom(defaultOf(name));
    if (name.equals("comment")) {
      return text;
    }
    Double number = Doubles.tryParse(text);
    return number != null
        ? number.toString()
        : Ascii.toLowerCase(text)
            .replaceAll("(\\.0+)?(p(?:ercentile)?|ms)\\b", "$2")
            .replace("percentile", "p")
            .replaceFirst("^none$", "never");
  }

  /** A server spells out a replication factor for each of its datacenters. */
  static boolean replicateAlike(Term one, Term other) {
    Map<String, String> left = entriesOf(one);
    Map<String, String> right = entriesOf(other);
    boolean isGeneral =
        left.containsKey("replication_factor") != right.containsKey("replication_factor");
    return isGeneral
        ? Set.copyOf(left.values()).equals(Set.copyOf(right.values()))
        : left.equals(right);
  }

  static boolean isDurable(Map<String, Term> options) {
    Term value = options.get("durable_writes");
    return value == null || textOf(value).matches("(?i)true|yes|1");
  }
}
