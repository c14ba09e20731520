package dev.colonnade.cql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.cql.grammar.CqlParser.CreateIndexContext;
import dev.colonnade.cql.grammar.CqlParser.TargetContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates and drops secondary indexes. */
record IndexStatements(CqlSchema schema, TermReader reader, ErrorCollector errors) {
  private static final Set<String> TEXT_OPTIONS =
      ImmutableSet.of("case_sensitive", "normalize", "ascii");
  private static final Set<String> VECTOR_OPTIONS =
      ImmutableSet.of(
          "similarity_function",
          "maximum_node_connections",
          "construction_beam_width",
          "optimize_for");

  Effect create(CreateIndexContext context) {
    CqlReference on = reader.reference(context.table);
    CqlTable table = schema.table(on);
    CqlKeyspace keyspace = schema.peek(table.keyspace());
    Place place = reader.place(context);
    CqlName given = context.index == null ? null : reader.reference(context.index).name();
    boolean ifNotExists = context.ifNotExists() != null;
    if (given != null && keyspace.tableWithIndex(given).isPresent()) {
      return repeated(given, given.place(), ifNotExists);
    } else if (table.hasCounters() || table.view() != null) {
      errors.raise(
          on.name().place(),
          "a table of counters, or a materialized view, cannot have an index",
          "keep a second table with the key that you need");
    }
    String using =
        context.STRING() == null ? null : classOf(TermReader.unquote(context.STRING().getText()));
    boolean isOwn = using == null || Index.isSai(using);
    List<CqlTable.Target> targets =
        context.target().stream()
            .filter(each -> each.local == null)
            .map(each -> targetOf(each, table, keyspace))
            .toList();
    Map<String, String> options =
        Options.entriesOf(
            new OptionReader(reader, errors).read(context.properties()).get("options"));
    if (targets.size() < context.target().size()) {
      errors.note(
          Refusal.notJudged(place, "a local index is for ScyllaDB, and is read as a global one"));
    } else if (isOwn && targets.size() != 1) {
      errors.raise(
          place,
          "an index is on one column",
          "create one for each, USING 'sai', which lets a query use several");
    } else if (using == null && context.CUSTOM() != null) {
      errors.raise(place, "a CUSTOM index needs a class", "add USING 'sai'");
    } else if (using == null && context.properties() != null) {
      errors.raise(place, "this kind of index takes no options", "add USING 'sai' before them");
    } else if (Index.isSai(using)) {
      checkSai(table.column(targets.get(0).column()), targets.get(0), options, place);
    } else if (!isOwn && !Index.SASI.equals(using)) {
      errors.note(Refusal.notJudged(place, "the class of this index is not Cassandra's own"));
    }
    if (given != null) {
      KeyspaceStatements.checkName(given, TableStatements.LONGEST_NAME, errors);
    }
    String usual = usualName(table, targets);
    CqlName name = given != null ? given : freeName(usual, keyspace, place);
    Index index =
        new Index(name, given != null || !name.stored().equals(usual), targets, using, options);
    for (Index other : table.indexes()) {
      if (other.hasSameDefinition(index)
          || (other.isSai() && index.isSai() && other.targets().equals(targets))) {
        return repeated(other.name(), place, ifNotExists && other.hasSameDefinition(index));
      }
    }
    keyspace.put(
        table.withIndexes(Stream.concat(table.indexes().stream(), Stream.of(index)).toList()));
    return new Effect.None();
  }

  private Effect repeated(CqlName existing, Place place, boolean isExcused) {
    if (!isExcused) {
      errors.raise(
          place,
          "the index " + existing.cited() + " exists already",
          "keep one of the two, or write IF NOT EXISTS");
    }
    return new Effect.None();
  }

  private static @Nullable String classOf(String written) {
    return Ascii.equalsIgnoreCase(written, "legacy_local_table") ? null : written;
  }

  private CqlTable.Target targetOf(TargetContext context, CqlTable table, CqlKeyspace keyspace) {
    Column column = table.column(reader.name(context.name(0)));
    CqlType type = column.type();
    CqlTable.Target.Part part =
        context.part != null
            ? CqlTable.Target.Part.valueOf(Ascii.toUpperCase(context.part.getText()))
            : type.isCollection() ? CqlTable.Target.Part.VALUES : CqlTable.Target.Part.PLAIN;
    Place place = reader.place(context);
    String described = column.name().cited() + " is " + Wording.excerpt(type.toString());
    List<CqlTable.Target.Part> possible = partsOf(type);
    if (keyspace.holdsDuration(type) || (type.kind() == CqlType.Kind.USER && !type.frozen())) {
      errors.raise(
          place,
          "an index cannot hold a duration, or a user type that is not frozen; " + described,
          "index a column of another type");
    } else if (table.partitionKey().equals(List.of(column))) {
      errors.raise(
          place,
          column.name().cited() + " is the partition key, and needs no index",
          "take out the index");
    } else if (table.isCompact() && (column.isKey() || !table.clustering().isEmpty())) {
      errors.raise(
          place, "COMPACT STORAGE allows no index on this column", "create a table without it");
    } else if (!possible.contains(part)) {
      errors.raise(
          place,
          described + ", which cannot be indexed so",
          "index "
              + possible.stream()
                  .map(each -> new CqlTable.Target(column.name(), each).toString())
                  .collect(joining(" or ")));
    }
    return new CqlTable.Target(column.name(), part);
  }

  private static List<CqlTable.Target.Part> partsOf(CqlType type) {
    if (!type.isCollection() || type.frozen()) {
      return List.of(type.isCollection() ? CqlTable.Target.Part.FULL : CqlTable.Target.Part.PLAIN);
    }
    return type.kind() == CqlType.Kind.MAP
        ? List.of(
            CqlTable.Target.Part.VALUES, CqlTable.Target.Part.KEYS, CqlTable.Target.Part.ENTRIES)
        : List.of(CqlTable.Target.Part.VALUES);
  }

  private void checkSai(
      Column column, CqlTable.Target target, Map<String, String> options, Place place) {
    CqlType type = column.type();
    List<CqlType> indexed =
        !type.isCollection() || type.frozen()
            ? List.of(type)
            : switch (target.part()) {
              case KEYS -> List.of(type.keys());
              case ENTRIES -> type.arguments();
              default -> List.of(type.values());
            };
    boolean isVector = type.kind() == CqlType.Kind.VECTOR;
    if (indexed.stream().anyMatch(each -> each.is("blob") || each.kind() == CqlType.Kind.CUSTOM)
        || (isVector && !type.values().is("float"))) {
      errors.raise(
          place,
          "a storage-attached index cannot hold " + type,
          "take out USING, for the original kind of index");
    }
    boolean isText = indexed.size() == 1 && indexed.get(0).is("text", "ascii") && !column.isKey();
    Set<String> known = isVector ? VECTOR_OPTIONS : isText ? TEXT_OPTIONS : Set.of();
    for (String option : Sets.difference(options.keySet(), known)) {
      if (OtherServers.INDEX_OPTIONS.contains(option)) {
        errors.note(Refusal.notJudged(place, "the option '" + option + "' is for another server"));
      } else {
        errors.raise(
            place,
            "the index on "
                + column.name().cited()
                + " has no option '"
                + Wording.excerpt(option)
                + "'",
            known.isEmpty() ? "take it out" : Wording.suggest(option, known));
      }
    }
  }

  /** Returns the name that the server makes up, unless that is taken. */
  private static String usualName(CqlTable table, List<CqlTable.Target> targets) {
    return (table.name().stored()
            + (targets.size() == 1 ? "_" + targets.get(0).column().stored() : "")
            + "_idx")
        .replaceAll("\\W", "");
  }

  private static CqlName freeName(String stem, CqlKeyspace keyspace, Place place) {
    CqlName name = CqlName.of(stem, place);
    for (int n = 1; keyspace.tableWithIndex(name).isPresent(); n++) {
      name = CqlName.of(stem + "_" + n, place);
    }
    return name;
  }

  Effect drop(CqlReference written, boolean ifExists) {
    CqlName name = written.name();
    CqlKeyspace keyspace = schema.homeOf(written, each -> each.tableWithIndex(name).isPresent());
    Optional<CqlTable> table = keyspace.tableWithIndex(name);
    if (table.isPresent()) {
      keyspace.put(
          table
              .get()
              .withIndexes(
                  table.get().indexes().stream()
                      .filter(index -> !index.name().equals(name))
                      .toList()));
    } else if (!ifExists) {
      errors.raise(
          name.place(), "no index is named " + name.cited(), "check its name, or write IF EXISTS");
    }
    return new Effect.None();
  }
}
