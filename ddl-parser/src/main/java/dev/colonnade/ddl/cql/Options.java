package dev.colonnade.ddl.cql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.colonnade.ddl.grammar.CqlParser.PropertiesContext;
import dev.colonnade.ddl.grammar.CqlParser.PropertyContext;
import dev.colonnade.errors.Wording;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of tables and keyspaces: which there are, what they take, and their defaults. */
final class Options {
  /** The options that take one value, each with its default. */
  private static final Map<String, String> SCALARS =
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
  private static final Map<String, Map<String, String>> MAPS =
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

  /** Those that a server takes and that say nothing of a table's design. */
  private static final Set<String> INTERNAL = Set.of("id", "extensions", "auto_repair");

  /** Those of ScyllaDB and DataStax Enterprise. */
  private static final Set<String> FOREIGN =
      Set.of(
          "tablets",
          "tombstone_gc",
          "paxos_grace_seconds",
          "synchronous_updates",
          "per_partition_rate_limit",
          "nodesync",
          "graph_engine",
          "storage");

  private static final Set<String> REMOVED =
      Set.of(
          "read_repair_chance",
          "dclocal_read_repair_chance",
          "index_interval",
          "replicate_on_write",
          "populate_io_cache_on_flush");
  private static final Set<String> COMPACTIONS =
      ImmutableSet.of(
          "SizeTieredCompactionStrategy",
          "LeveledCompactionStrategy",
          "TimeWindowCompactionStrategy",
          "UnifiedCompactionStrategy");
  private static final Set<String> COMPRESSORS =
      ImmutableSet.of(
          "LZ4Compressor",
          "SnappyCompressor",
          "DeflateCompressor",
          "ZstdCompressor",
          "NoopCompressor");
  private static final Set<String> REPLICATIONS =
      ImmutableSet.of("NetworkTopologyStrategy", "SimpleStrategy");
  private static final Pattern OWN_PACKAGE = Pattern.compile("^org\\.apache\\.cassandra\\.[a-z.]+");

  private final TermReader reader;
  private final Objections objections;

  Options(TermReader reader, Objections objections) {
    this.reader = reader;
    this.objections = objections;
  }

  /** Returns those that have a name and a value. */
  Map<String, Term> read(@Nullable PropertiesContext context) {
    Map<String, Term> options = new LinkedHashMap<>();
    for (PropertyContext each : context == null ? List.<PropertyContext>of() : context.property()) {
      if (each.operand() != null) {
        CqlName name = reader.name(each.name(0));
        if (options.put(name.stored(), reader.operand(each.operand())) != null) {
          objections.raise(name.place(), name.cited() + " is set twice", "keep one");
        }
      }
    }
    return options;
  }

  Map<String, Term> ofTable(@Nullable PropertiesContext context) {
    Map<String, Term> options = read(context);
    options.forEach(this::checkTableOption);
    return options;
  }

  private void checkTableOption(String name, Term value) {
    if (MAPS.containsKey(name)) {
      checkMap(name, value);
    } else if (!SCALARS.containsKey(name)) {
      if (!INTERNAL.contains(name)) {
        unknown(name, value, Sets.union(SCALARS.keySet(), MAPS.keySet()));
      }
    } else if (name.equals("default_time_to_live")
        && !WriteRules.isTtl(Ints.tryParse(textOf(value)))) {
      throw Refusal.invalid(
          value.place(),
          "default_time_to_live is a whole number of seconds, from 0 to 630,720,000",
          "write 86400 for a day, or 0 for no expiry");
    } else if (value instanceof Term.Entries && name.equals("cdc")) {
      objections.note(Refusal.notJudged(value.place(), "this form of cdc is for ScyllaDB"));
    } else if (!(value instanceof Term.Constant || value instanceof Term.ColumnName)
        || !suits(name, textOf(value))) {
      object(
          value,
          name + " cannot be " + Wording.excerpt(value.toString()),
          "its default is " + SCALARS.get(name));
    }
  }

  private static boolean suits(String name, String text) {
    Double fraction = Doubles.tryParse(text);
    Integer number = Ints.tryParse(text);
    return switch (name) {
      case "bloom_filter_fp_chance" -> fraction != null && fraction > 0 && fraction <= 1;
      case "crc_check_chance" -> fraction != null && fraction >= 0 && fraction <= 1;
      case "gc_grace_seconds", "memtable_flush_period_in_ms" -> number != null && number >= 0;
      case "min_index_interval", "max_index_interval" -> number != null && number >= 1;
      case "read_repair" -> text.matches("(?i)blocking|none");
      case "speculative_retry", "additional_write_policy" ->
          text.matches("(?i)always|never|none|[\\d.]+(ms|p|percentile)|(min|max)\\(.*\\)");
      default -> true;
    };
  }

  private void checkMap(String name, Term value) {
    Map<String, String> entries = entriesOf(value);
    if (!(value instanceof Term.Entries) && !value.toString().equals("{}")) {
      object(value, name + " takes a map", "its default is " + defaultOf(name));
    } else if (name.equals("compaction")) {
      checkClass(name, value, COMPACTIONS);
    } else if (name.equals("compression")
        && (entries.containsKey("sstable_compression") || entries.containsKey("chunk_length_kb"))) {
      object(
          value,
          "Cassandra 5 has no sstable_compression or chunk_length_kb",
          "write 'class' and 'chunk_length_in_kb'");
    } else if (name.equals("compression")
        && !entries.isEmpty()
        && !"false".equalsIgnoreCase(entries.get("enabled"))) {
      checkClass(name, value, COMPRESSORS);
    } else if (name.equals("caching") && entries.containsKey("enabled")) {
      objections.note(Refusal.notJudged(value.place(), "this form of caching is for ScyllaDB"));
    } else if (name.equals("caching")
        && !Set.of("keys", "rows_per_partition").containsAll(entries.keySet())) {
      object(
          value,
          "caching takes only 'keys' and 'rows_per_partition'",
          "its default is " + defaultOf(name));
    }
  }

  private void checkClass(String option, Term value, Set<String> known) {
    String name = entriesOf(value).get("class");
    if (name == null) {
      object(value, option + " needs a 'class'", Wording.suggest("", known));
    } else if (name.contains(".")
        || Set.of("IncrementalCompactionStrategy", "EverywhereStrategy").contains(name)) {
      objections.note(
          Refusal.notJudged(
              value.place(), "the class '" + Wording.excerpt(name) + "' is not Cassandra's own"));
    } else if (!known.contains(name)) {
      object(
          value,
          "Cassandra 5 has no " + option + " class '" + Wording.excerpt(name) + "'",
          Wording.suggest(name, known));
    }
  }

  Map<String, Term> ofKeyspace(@Nullable PropertiesContext context) {
    Map<String, Term> options = read(context);
    options.forEach(
        (name, value) -> {
          if (name.equals("replication")) {
            checkReplication(value);
          } else if (!name.equals("durable_writes")) {
            unknown(name, value, List.of("replication", "durable_writes"));
          }
        });
    return options;
  }

  private void checkReplication(Term value) {
    checkClass("replication", value, REPLICATIONS);
    Map<String, String> entries = entriesOf(value);
    String strategy = entries.getOrDefault("class", "");
    entries.forEach(
        (key, count) -> {
          if (!key.equals("class")
              && REPLICATIONS.contains(strategy)
              && (!count.matches("\\d+(/\\d+)?")
                  || (strategy.equals("SimpleStrategy") && !key.equals("replication_factor")))) {
            object(
                value,
                strategy
                    + " cannot take '"
                    + Wording.excerpt(key)
                    + "': '"
                    + Wording.excerpt(count)
                    + "'",
                "write " + CqlPrinter.SAFE_REPLICATION);
          }
        });
  }

  private void unknown(String name, Term value, Collection<String> known) {
    if (FOREIGN.contains(name)) {
      objections.note(
          Refusal.notJudged(value.place(), "the option '" + name + "' is for another server"));
    } else {
      object(
          value,
          "there is no option '" + Wording.excerpt(name) + "'",
          REMOVED.contains(name)
              ? "Cassandra has removed it: take it out"
              : Wording.suggest(name, known));
    }
  }

  private void object(Term value, String problem, String help) {
    objections.note(Refusal.invalid(value.place(), problem, help));
  }

  private static String textOf(Term value) {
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

  /** Returns what an ALTER must set, in CQL, to turn one table's options into another's. */
  static Map<String, String> changes(Map<String, Term> older, Map<String, Term> newer) {
    Map<String, String> changes = new TreeMap<>();
    for (String name : Sets.union(SCALARS.keySet(), MAPS.keySet())) {
      // A leveled table has another default, which a later change of strategy does not undo.
      boolean isUnsaid =
          name.equals("bloom_filter_fp_chance")
              && !(older.containsKey(name) && newer.containsKey(name))
              && Stream.of(older, newer)
                  .allMatch(
                      options ->
                          Set.of("0.01", "0.1").contains(meaningOf(name, options.get(name))));
      if (!isUnsaid && !meaningOf(name, older.get(name)).equals(meaningOf(name, newer.get(name)))) {
        changes.put(name, newer.containsKey(name) ? newer.get(name).toString() : defaultOf(name));
      }
    }
    return changes;
  }

  private static String defaultOf(String name) {
    return MAPS.containsKey(name)
        ? CqlPrinter.map(MAPS.get(name))
        : requireNonNull(SCALARS.get(name));
  }

  /** Returns a text that is the same for all the ways to write one setting. */
  private static String meaningOf(String name, @Nullable Term value) {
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
