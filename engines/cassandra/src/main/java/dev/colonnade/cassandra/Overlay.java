package dev.colonnade.cassandra;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The changes of a transaction, which its own reads see on top of the cluster's cells. */
final class Overlay implements Pending {
  private record Slot(int table, ByteBuffer key) {
    static Slot of(Change change) {
      return new Slot(change.table().id(), ByteBuffer.wrap(change.cell().key()));
    }
  }

  /** All changes of one record go together, since each takes the one before it for granted. */
  private final Map<Slot, Map<Slot, Change>> byRecord = new LinkedHashMap<>();

  private final Map<Integer, NavigableMap<Cut, Change>> byTable = new HashMap<>();

  @Override
  public void add(List<Change> together) {
    Map<Slot, Change> record =
        byRecord.computeIfAbsent(Slot.of(together.get(0)), slot -> new LinkedHashMap<>());
    for (Change change : together) {
      record.merge(Slot.of(change), change, Change::winner);
      changesOf(change.table()).merge(Cut.before(change.cell().key()), change, Change::winner);
    }
    if (record.size() > together.size()) {
      Batches.checkSize(record.values());
    }
  }

  private NavigableMap<Cut, Change> changesOf(Table table) {
    return byTable.computeIfAbsent(table.id(), id -> new TreeMap<>());
  }

  /**
   * Returns the cells of a span, in stored order.
   *
   * @param stored all that the cluster has in it
   * @param ranges the transaction's deletes of more than one key
   */
  List<Cell> over(Table table, Span span, List<Cell> stored, List<Tombstone> ranges) {
    NavigableMap<Cut, Change> merged =
        new TreeMap<>(changesOf(table).subMap(span.start(), span.end()));
    stored.forEach(
        cell -> merged.merge(Cut.before(cell.key()), new Change(table, cell), Change::winner));
    return merged.values().stream()
        .filter(change -> !change.deletes())
        .map(Change::cell)
        .filter(
            cell ->
                ranges.stream()
                    .noneMatch(
                        range ->
                            cell.timestamp() <= range.timestamp()
                                && range.span().encloses(Span.of(cell.key()))))
        .toList();
  }

  @Override
  public void drain(Consumer<Collection<Change>> sink) {
    byRecord.values().forEach(record -> sink.accept(record.values()));
  }

  @Override
  public void close() {}
}
