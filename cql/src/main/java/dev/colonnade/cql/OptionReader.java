package dev.colonnade.cql;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.colonnade.cql.grammar.CqlParser.PropertiesContext;
import dev.colonnade.cql.grammar.CqlParser.PropertyContext;
import dev.colonnade.internal.text.Wording;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the options of a table, a keyspace or an index, and checks their names and values. */
final class OptionReader {
  /** Those that a server takes and that say nothing of a table's design. */
  private static final Set<String> INTERNAL = Set.of("id", "extensions", "auto_repair");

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

  private final TermReader reader;
  private final ErrorCollector errors;

  OptionReader(TermReader reader, ErrorCollector errors) {
    this.reader = reader;
    this.errors = errors;
  }

  /** Returns those that have a name and a value. */
  Map<String, Term> read(@Nullable PropertiesContext context) {
    Map<String, Term> options = new LinkedHashMap<>();
    for (PropertyContext each : context == null ? List.<PropertyContext>of() : context.property()) {
      if (each.operand() != null) {
        CqlName name = reader.name(each.name(0));
        if (options.put(name.stored(), reader.operand(each.operand())) != null) {
          errors.raise(name.place(), name.cited() + " is set twice", "keep one");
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
    if (Options.MAPS.containsKey(name)) {
      checkMap(name, value);
    } else if (!Options.SCALARS.containsKey(name)) {
      if (!INTERNAL.contains(name)) {
        unknown(name, value, Sets.union(Options.SCALARS.keySet(), Options.MAPS.keySet()));
      }
    } else if (name.equals("default_time_to_live")
        && !WriteRules.isTtl(Ints.tryParse(Options.textOf(value)))) {
      throw Refusal.invalid(
          value.place(),
          "default_time_to_live is a whole number of seconds, from 0 to 630,720,000",
          "write 86400 for a day, or 0 for no expiry");
    } else if (value instanceof Term.Entries && name.equals("cdc")) {
      errors.note(Refusal.notJudged(value.place(), "this form of cdc is for ScyllaDB"));
    } else if (value instanceof Term.ColumnName word && !word.name().stored().equals("default")) {
      String quoted = Term.Constant.quote(word.name().spelling());
      errors.note(
          Refusal.invalid(
              value.place(),
              "the value of " + name + " needs quotes",
              "write " + Wording.excerpt(quoted)));
    } else if (!(value instanceof Term.Constant || value instanceof Term.ColumnName)
        || !isValid(name, Options.textOf(value))) {
      reject(
          value,
          name + " cannot be " + Wording.excerpt(value.toString()),
          "its default is " + Options.SCALARS.get(name));
    }
  }

  private static boolean isValid(String name, String text) {
    Double fraction = Doubles.tryParse(text);
    Integer number = Ints.tryParse(text);
    return switch (name) {
      case "bloom_filter_fp_chance" -> fraction != null && fraction > 0 && fraction <= 1;
      case "crc_check_chance" -> fraction != null && fraction >= 0 && fraction <= 1;
      case "gc_grace_seconds", "memtable_flush_period_in_ms" -> number != null && number >= 0;
      case "min_index_interval", "max_index_interval" -> number != null && number >= 1;
      case "allow_auto_snapshot", "cdc", "incremental_backups" -> Options.truthOf(text) != null;
      case "read_repair" -> text.matches("(?i)blocking|none");
      case "speculative_retry", "additional_write_policy" -> Options.retryPolicy(text) != null;
      default -> true;
    };
  }

  private void checkMap(String name, Term value) {
    Map<String, String> entries = Options.entriesOf(value);
    if (!(value instanceof Term.Entries) && !value.toString().equals("{}")) {
      reject(value, name + " takes a map", "its default is " + Options.defaultOf(name));
    } else if (name.equals("compaction")) {
      checkClass(name, value, COMPACTIONS);
    } else if (name.equals("compression")
        && (entries.containsKey("sstable_compression") || entries.containsKey("chunk_length_kb"))) {
      reject(
          value,
          "Cassandra 5 has no sstable_compression or chunk_length_kb",
          "write 'class' and 'chunk_length_in_kb'");
    } else if (name.equals("compression") && !entries.isEmpty() && Options.isEnabled(entries)) {
      checkClass(name, value, COMPRESSORS);
    } else if (name.equals("caching") && entries.containsKey("enabled")) {
      errors.note(Refusal.notJudged(value.place(), "this form of caching is for ScyllaDB"));
    } else if (name.equals("caching")
        && !Set.of("keys", "rows_per_partition").containsAll(entries.keySet())) {
      reject(
          value,
          "caching takes only 'keys' and 'rows_per_partition'",
          "its default is " + Options.defaultOf(name));
    } else if (name.equals("caching")
        && !(entries.getOrDefault("keys", "none").matches("(?i)all|none")
            && entries.getOrDefault("rows_per_partition", "0").matches("(?i)all|none|\\d+"))) {
      reject(
          value,
          "caching takes 'ALL' or 'NONE', and for rows also a number",
          "its default is " + Options.defaultOf(name));
    }
  }

  private void checkClass(String option, Term value, Set<String> known) {
    String name = Options.entriesOf(value).get("class");
    if (name == null) {
      reject(value, option + " needs a 'class'", Wording.suggest("", known));
    } else if (name.contains(".") || OtherServers.CLASSES.contains(name)) {
      errors.note(
          Refusal.notJudged(
              value.place(), "the class '" + Wording.excerpt(name) + "' is not Cassandra's own"));
    } else if (!known.contains(name)) {
      reject(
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
          } else if (Options.truthOf(Options.textOf(value)) == null) {
            reject(
                value,
                name + " cannot be " + Wording.excerpt(value.toString()),
                "write true or false");
          }
        });
    return options;
  }

  private void checkReplication(Term value) {
    checkClass("replication", value, REPLICATIONS);
    Map<String, String> entries = Options.entriesOf(value);
    String strategy = entries.getOrDefault("class", "");
    entries.forEach(
        (key, count) -> {
          if (!key.equals("class")
              && REPLICATIONS.contains(strategy)
              && (!count.matches("\\d+(/\\d+)?")
                  || (strategy.equals("SimpleStrategy") && !key.equals("replication_factor")))) {
            reject(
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
    if (OtherServers.OPTIONS.contains(name)) {
      errors.note(
          Refusal.notJudged(value.place(), "the option '" + name + "' is for another server"));
    } else {
      reject(
          value,
          "there is no option '" + Wording.excerpt(name) + "'",
          REMOVED.contains(name)
              ? "Cassandra has removed it: take it out"
              : Wording.suggest(name, known));
    }
  }

  private void reject(Term value, String problem, String help) {
    errors.note(Refusal.invalid(value.place(), problem, help));
  }
}
