package dev.colonnade.cql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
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

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
  private static final Pattern DELAY =
      Pattern.compile("(\\d++\\.?\\d*+|\\.\\d++)(ms|p|percentile)");
  private static final Pattern HYBRID_POLICY =
      Pattern.compile("(min|max)\\(([\\w.]++)\\s*,\\s*([\\w.]++)\\)");

  private static final String FACTOR = "replication_factor";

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
                          Set.<Object>of("0.01", "0.1")
                              .contains(canonical(name, options.get(name))));
      if (!isEitherDefault
          && !canonical(name, older.get(name)).equals(canonical(name, newer.get(name)))) {
        changes.put(name, newer.containsKey(name) ? newer.get(name).toString() : defaultOf(name));
      }
    }
    return changes;
  }

  /** Returns a value that is equal for all the ways to write what a server stores as one. */
  private static Object canonical(String name, @Nullable Term value) {
    if (MAPS.containsKey(name)) {
      return canonicalMap(name, value == null ? requireNonNull(MAPS.get(name)) : entriesOf(value));
    }
    String text = value != null ? textOf(value) : CharMatcher.is('\'').trimFrom(defaultOf(name));
    return switch (name) {
      case "comment", "memtable" -> text;
      case "allow_auto_snapshot", "cdc", "incremental_backups" ->
          requireNonNullElse(truthOf(text), text);
      case "speculative_retry", "additional_write_policy" ->
          requireNonNullElse(retryPolicy(text), text);
      default -> canonicalText(text);
    };
  }

  /**
   * An entry that a map leaves out need not have the value that it has when the map is left out.
   */
  private static Map<String, String> canonicalMap(String name, Map<String, String> written) {
    if (name.equals("compression") && (written.isEmpty() || !isEnabled(written))) {
      return Map.of();
    }
    Map<String, String> entries = new HashMap<>(requireNonNull(MAPS.get(name)));
    entries.putAll(Map.of("keys", "NONE", "enabled", "true", "min_compress_ratio", "0"));
    entries.putAll(written);
    entries.replaceAll((key, each) -> canonicalText(each));
    entries.replace("rows_per_partition", canonicalText("0"), "none");
    return entries;
  }

  private static String canonicalText(String text) {
    return NUMBER.matcher(text).matches()
        ? Double.valueOf(text).toString()
        : Ascii.toLowerCase(text);
  }

  static boolean isEnabled(Map<String, String> entries) {
    return Ascii.equalsIgnoreCase(entries.getOrDefault("enabled", "true"), "true");
  }

  /** Returns null for a text that the server takes for neither true nor false. */
  static @Nullable Boolean truthOf(String text) {
    return switch (Ascii.toLowerCase(text)) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> null;
    };
  }

  /** Returns a policy of speculative retries as the server stores it, or null if it is none. */
  static @Nullable String retryPolicy(String written) {
    String text = Ascii.toLowerCase(written);
    Matcher hybrid = HYBRID_POLICY.matcher(text);
    if (!hybrid.matches()) {
      return text.equals("always") ? text : text.matches("never|none") ? "never" : delay(text);
    }
    String one = delay(hybrid.group(2));
    String other = delay(hybrid.group(3));
    if (one == null || other == null || one.endsWith("p") == other.endsWith("p")) {
      return null;
    }
    return hybrid.group(1)
        + "("
        + (one.endsWith("p") ? one + "," + other : other + "," + one)
        + ")";
  }

  /** The server keeps whole milliseconds, or a percentile with four decimals. */
  private static @Nullable String delay(String text) {
    Matcher delay = DELAY.matcher(text);
    if (!delay.matches()) {
      return null;
    }
    double amount = Double.parseDouble(delay.group(1));
    if (delay.group(2).equals("ms")) {
      return (int) amount + "ms";
    }
    return amount > 0 && amount < 100
        ? new BigDecimal(amount).setScale(4, RoundingMode.HALF_EVEN) + "p"
        : null;
  }

  /** A server spells out a replication factor for each datacenter that has none of its own. */
  static boolean replicateAlike(Term one, Term other) {
    Map<String, String> left = replicasOf(one);
    Map<String, String> right = replicasOf(other);
    Set<String> keys = new HashSet<>(Sets.union(left.keySet(), right.keySet()));
    if (!left.containsKey(FACTOR) || !right.containsKey(FACTOR)) {
      keys.remove(FACTOR);
    }
    return keys.stream().allMatch(key -> replicasIn(left, key).equals(replicasIn(right, key)));
  }

  private static Map<String, String> replicasOf(Term replication) {
    Map<String, String> entries = entriesOf(replication);
    if (entries.keySet().equals(Set.of("class"))) {
      entries.put(FACTOR, "1");
    }
    return entries;
  }

  /** After a slash comes the number of replicas that are transient. */
  private static String replicasIn(Map<String, String> replicas, String datacenter) {
    return canonicalText(
        replicas
            .getOrDefault(datacenter, replicas.getOrDefault(FACTOR, "0"))
            .replaceFirst("/0+$", ""));
  }

  static boolean isDurable(Map<String, Term> options) {
    Term value = options.get("durable_writes");
    return value == null || Boolean.TRUE.equals(truthOf(textOf(value)));
  }
}
