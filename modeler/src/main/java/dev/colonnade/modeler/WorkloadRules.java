package dev.colonnade.modeler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.math.IntMath;
import dev.colonnade.ddl.cql.CqlName;
import dev.colonnade.ddl.cql.CqlSelect;
import dev.colonnade.ddl.cql.CqlTable;
import dev.colonnade.ddl.cql.CqlTable.Column;
import dev.colonnade.ddl.cql.CqlType;
import dev.colonnade.ddl.cql.CqlWrite;
import dev.colonnade.ddl.cql.Effect;
import dev.colonnade.ddl.cql.Relation;
import dev.colonnade.ddl.cql.Relation.Operator;
import dev.colonnade.ddl.cql.Term;
import dev.colonnade.ddl.cql.Verdict;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.errors.Wording;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Cassandra accepts and users regret, as far as their statements show it. Each rule asks for
 * much evidence, because a false alarm costs more than a miss.
 */
final class WorkloadRules {
  /** Cassandra itself warns of an unlogged batch across more partitions than this. */
  private static final int MOST_PARTITIONS = 10;

  private final CqlTables tables;
  private final List<Verdict> batches = new ArrayList<>();
  private final ListMultimap<String, CqlSelect> reads = ArrayListMultimap.create();
  private final ListMultimap<String, CqlWrite> writes = ArrayListMultimap.create();

  /** The tables of refused statements, whose writes are not all known. */
  private final Set<String> unclear = new HashSet<>();

  WorkloadRules(List<Verdict> verdicts, CqlTables tables) {
    this.tables = tables;
    for (Verdict verdict : verdicts) {
      if (verdict.effect() instanceof Effect.Read read) {
        reads.put(read.select().table().qualifiedName(), read.select());
      } else if (verdict.effect() instanceof Effect.Writes all) {
        all.writes().forEach(write -> writes.put(write.table().qualifiedName(), write));
        if (all.isBatch()) {
          batches.add(verdict);
        }
      } else if (verdict.isRefused() && verdict.table() != null) {
        unclear.add(verdict.table().qualifiedName());
      }
    }
  }

  List<Finding> check() {
    List<Finding> findings = new ArrayList<>();
    for (CqlTable table : tables.all()) {
      fewPartitions(table).ifPresent(findings::add);
      if (table.view() == null) {
        queue(table).ifPresent(findings::add);
        staleCopy(table).ifPresent(findings::add);
        table
            .columns()
            .values()
            .forEach(column -> growingCollection(table, column).ifPresent(findings::add));
      }
    }
    batches.forEach(batch -> wideBatch(batch).ifPresent(findings::add));
    return findings;
  }

  private List<CqlWrite> writesOf(CqlTable table) {
    return writes.get(table.qualifiedName());
  }

  private Optional<Finding> fewPartitions(CqlTable table) {
    List<Column> key = table.partitionKey();
    boolean holdsMany =
        table.clustering().stream()
            .anyMatch(
                column ->
                    CqlTables.isTime(column)
                        || column.type().is("uuid")
                        || FieldNames.isId(CqlTables.nameOf(column.name())));
    boolean isBoolean = key.stream().allMatch(column -> column.type().is("boolean"));
    boolean isCategory =
        key.stream()
            .allMatch(
                column ->
                    column.type().is("boolean")
                        || FieldNames.isCategory(CqlTables.nameOf(column.name())));
    // A table of migrations stays small.
    boolean isSmall =
        table.clustering().stream().allMatch(column -> column.name().stored().equals("version"));
    if (isSmall || !(isBoolean || (isCategory && holdsMany))) {
      return Optional.empty();
    }
    Column shard = CqlFixes.newColumn(table, "shard", CqlType.of("int"));
    return found(
        Finding.Code.FEW_PARTITIONS,
        table,
        null,
        "the partition key ("
            + Wording.visible(Wording.list(key))
            + ") has "
            + (isBoolean
                ? "only " + Wording.number(1L << Math.min(key.size(), 62))
                : "a handful of")
            + " values, so a few nodes hold the whole table",
        "-- Spread the rows over shards, by a hash of "
            + table.clustering().get(0).name().cited()
            + ", and read every shard.\n"
            + CqlFixes.rekeyed(table, table.name(), plus(key, shard), table.clustering()));
  }

  private Optional<Finding> queue(CqlTable table) {
    if (table.clustering().isEmpty()
        || table.number("gc_grace_seconds").equals(OptionalInt.of(0))) {
      return Optional.empty();
    }
    Column position = table.clustering().get(0);
    boolean isSequence =
        CqlTables.isTime(position) || FieldNames.isSequence(CqlTables.nameOf(position.name()));
    Optional<CqlWrite> removal =
        writesOf(table).stream()
            .filter(write -> write.verb() == CqlWrite.Verb.DELETE && write.changes().isEmpty())
            .filter(
                write ->
                    write.where().stream()
                        .anyMatch(
                            each ->
                                each.columns().contains(position.name())
                                    && !each.operator().isBound()))
            .findFirst();
    Optional<CqlSelect> poll =
        reads.get(table.qualifiedName()).stream()
            .filter(select -> takesOldest(select, position))
            .findFirst();
    if (!isSequence || removal.isEmpty() || poll.isEmpty()) {
      return Optional.empty();
    }
    return found(
        Finding.Code.QUEUE,
        table,
        poll.get().place(),
        "this SELECT takes the oldest rows of a partition, and the DELETE at "
            + removal.get().place()
            + " removes them one by one, so each read passes over all their tombstones; at 100,000"
            + " it fails",
        "-- Remember the last row that was taken, and start after it:\n"
            + "SELECT * FROM "
            + table.name()
            + " WHERE "
            + table.partitionKey().stream().map(column -> column + " = ? AND ").collect(joining())
            + position
            + " > ?"
            + (position.descends() ? " ORDER BY " + position + " ASC" : "")
            + " LIMIT "
            + poll.get().limit()
            + ";");
  }

  private static boolean takesOldest(CqlSelect select, Column position) {
    boolean ascends =
        select.orderBy().isEmpty() ? !position.descends() : !select.orderBy().get(0).descends();
    return ascends
        && select.limit() != null
        && !select.where().isEmpty()
        && select.where().stream()
            .noneMatch(
                each ->
                    each.columns().contains(position.name())
                        && each.operator() != Operator.LT
                        && each.operator() != Operator.LE);
  }

  private Optional<Finding> growingCollection(CqlTable table, Column column) {
    CqlType type = column.type();
    if (!type.isCollection() || !type.isMultiCell() || table.ttl() != 0) {
      return Optional.empty();
    }
    Optional<CqlWrite> addition =
        writesOf(table).stream()
            .filter(
                write ->
                    write.ttl() == null && changesOf(write, column).anyMatch(WorkloadRules::adds))
            .findFirst();
    // An INSERT gives the collection its first value, and is no sign that anything trims it.
    boolean shrinks =
        writesOf(table).stream()
            .anyMatch(
                write ->
                    write.verb() != CqlWrite.Verb.INSERT
                        && changesOf(write, column).anyMatch(change -> !adds(change)));
    Optional<CqlTable> referred = referredBy(table, column);
    boolean isEndless =
        type.kind() == CqlType.Kind.LIST
            || type.keys().is("timestamp", "timeuuid", "date")
            || referred.isPresent();
    String why;
    if (addition.isPresent() && !shrinks && isEndless) {
      why = "this adds to " + column.name().cited() + ", and nothing takes from it";
    } else if (referred.isPresent() && writesOf(table).isEmpty()) {
      why = column.name().cited() + " grows with the rows of " + referred.get().name().cited();
    } else {
      return Optional.empty();
    }
    return found(
        Finding.Code.UNBOUNDED_COLLECTION,
        table,
        addition.map(CqlWrite::place).orElse(column.name().place()),
        why + "; a collection is read whole, and cannot be paged",
        "-- Make each element a row.\n" + asRows(table, column));
  }

  private static Stream<CqlWrite.Change> changesOf(CqlWrite write, Column column) {
    return write.changes().stream().filter(change -> change.column().equals(column.name()));
  }

  private static boolean adds(CqlWrite.Change change) {
    return change.action() == CqlWrite.Action.ADD
        || change.action() == CqlWrite.Action.PREPEND
        || (change.action() == CqlWrite.Action.SET && change.target() instanceof Term.Element);
  }

  /** Returns the table whose keys a column such as {@code student_ids} collects. */
  private Optional<CqlTable> referredBy(CqlTable table, Column column) {
    return tables.all().stream()
        .filter(
            other -> other.keyspace().equals(table.keyspace()) && other.primaryKey().size() == 1)
        .filter(
            other ->
                other.primaryKey().get(0).type().equals(column.type().keys())
                    && FieldNames.isIdsOf(
                        CqlTables.nameOf(column.name()), CqlTables.nameOf(other.name())))
        .findFirst();
  }

  private static String asRows(CqlTable table, Column collection) {
    CqlType type = collection.type();
    boolean isLog = type.kind() == CqlType.Kind.LIST && !collection.name().stored().endsWith("ids");
    List<Column> columns = new ArrayList<>();
    table
        .primaryKey()
        .forEach(
            column -> columns.add(column.as(CqlTable.Role.PARTITION, /* descending= */ false)));
    columns.add(
        CqlFixes.newColumn(
                table, isLog ? "added" : "element", isLog ? CqlType.of("timeuuid") : type.keys())
            .as(CqlTable.Role.CLUSTERING, /* descending= */ false));
    if (isLog || type.kind() == CqlType.Kind.MAP) {
      columns.add(CqlFixes.newColumn(table, "value", type.values()));
    }
    return CqlFixes.create(
        table,
        CqlName.of(
            (table.name().stored() + "_" + collection.name().stored()).replaceAll("\\W", "_"),
            table.place()),
        columns);
  }

  private Optional<Finding> wideBatch(Verdict batch) {
    List<CqlWrite> all = ((Effect.Writes) batch.effect()).writes();
    // The same key in several tables is one partition to a node; and copies are what a batch is
    // for.
    return Multimaps.index(all, write -> write.table().qualifiedName()).asMap().values().stream()
        .filter(ofTable -> partitionsOf(ofTable) > MOST_PARTITIONS)
        .findFirst()
        .flatMap(
            ofTable ->
                Optional.of(
                    new Finding(
                        Finding.Code.WIDE_BATCH,
                        tables.familyOf(Iterables.get(ofTable, 0).table()),
                        "this batch writes to "
                            + Wording.count(partitionsOf(ofTable), "partition")
                            + ", which one node must then coordinate; it is slower than separate"
                            + " writes, and fails above 50 KiB",
                        Advice.ofHelp(
                            "send the statements separately and concurrently, or in one batch for"
                                + " each partition"),
                        batch.place())));
  }

  /** Two question marks may be one partition, unless that would have them write the same row. */
  private static long partitionsOf(Collection<CqlWrite> ofTable) {
    Map<String, Integer> sizes = new HashMap<>();
    for (CqlWrite write : ofTable) {
      boolean isWholeRow =
          write.table().clustering().isEmpty() && write.verb() == CqlWrite.Verb.INSERT;
      List<Relation> key = write.partition();
      boolean isNew = isWholeRow && key.stream().anyMatch(each -> isEachNew(each.values().get(0)));
      sizes.put(
          isNew ? write.place().toString() : key.toString(),
          key.stream().map(each -> each.values().size()).reduce(1, IntMath::saturatedMultiply));
    }
    return sizes.values().stream().mapToLong(Integer::longValue).sum();
  }

  private static boolean isEachNew(Term value) {
    return value instanceof Term.Call
        || (value instanceof Term.Marker marker && marker.name() == null);
  }

  private Optional<Finding> staleCopy(CqlTable copy) {
    if (writes.isEmpty()
        || !Ascii.toLowerCase(copy.name().stored()).contains("_by_")
        || copy.counts()
        || unclear.contains(copy.qualifiedName())) {
      return Optional.empty();
    }
    return tables.all().stream()
        .filter(source -> CqlTables.isCopyOf(copy, source))
        .flatMap(source -> unmirrored(source, copy).stream())
        .findFirst();
  }

  private Optional<Finding> unmirrored(CqlTable source, CqlTable copy) {
    List<CqlWrite> own = writesOf(copy);
    for (CqlWrite write : writesOf(source)) {
      Optional<CqlName> missed =
          write.changes().stream()
              .map(CqlWrite.Change::column)
              .filter(
                  name ->
                      CqlTables.hasColumnLike(
                              copy, requireNonNull(write.table().columns().get(name)))
                          && !requireNonNull(copy.columns().get(name)).isKey())
              .filter(
                  name ->
                      own.stream()
                          .flatMap(each -> each.changes().stream())
                          .noneMatch(change -> change.column().equals(name)))
              .findFirst();
      if (own.isEmpty() ? write.verb() != CqlWrite.Verb.DELETE : missed.isPresent()) {
        return found(
            Finding.Code.STALE_COPY,
            copy,
            write.place(),
            "this writes "
                + (own.isEmpty() ? "" : missed.orElseThrow().cited() + " of ")
                + source.name().cited()
                + ", and no statement writes its copy in "
                + copy.name().cited(),
            "-- Send this with it, in one logged batch:\n"
                + "INSERT INTO "
                + copy.name()
                + " ("
                + Wording.list(copy.columns().keySet())
                + ") VALUES ("
                + Wording.list(Collections.nCopies(copy.columns().size(), "?"))
                + ");");
      }
    }
    return Optional.empty();
  }

  private Optional<Finding> found(
      Finding.Code code, CqlTable table, @Nullable Place place, String message, String fix) {
    return Optional.of(
        new Finding(code, tables.familyOf(table), message, Advice.ofFix(fix), place));
  }

  private static List<Column> plus(List<Column> columns, Column last) {
    return ImmutableList.<Column>builder().addAll(columns).add(last).build();
  }
}
