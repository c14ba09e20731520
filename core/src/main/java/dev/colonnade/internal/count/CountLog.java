package dev.colonnade.internal.count;

import static java.util.Objects.requireNonNull;

import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.internal.codec.Layout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The changes of a view's long rows that their counts do not have yet, as they are stored. Changing
 * one score would rewrite a node at each height, twice; noting it here takes one small cell, and
 * thousands of changes then share the nodes that they rewrite.
 *
 * @param generation how often it has been emptied
 * @param pages how many full pages come before the {@code latest}
 */
record CountLog(Table counts, long generation, int pages, List<Entry> latest) {
  /** The most changes that it holds. */
  static final int CAPACITY = 4096;

  private static final int PAGE = 16;
  private static final byte TAG = 0;
  private static final byte[] HEAD = {TAG};

  /** An entry of the view that came or went. It does not expire. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Entry(byte[] key, boolean added) {}

  static CountLog read(Layout view, CellReader cells) {
    Table counts = requireNonNull(view.counts());
    Cell head = cells.get(counts, HEAD);
    return head == null
        ? new CountLog(counts, 0, 0, List.of())
        : Varints.decoding(
            head.payload(),
            in -> new CountLog(counts, Varints.read(in), (int) Varints.read(in), entriesOf(in)));
  }

  private static List<Entry> entriesOf(ByteBuffer in) {
    List<Entry> entries = new ArrayList<>(PAGE);
    while (in.hasRemaining()) {
      entries.add(new Entry(Varints.readBytes(in), in.get() != 0));
    }
    return entries;
  }

  int size() {
    return PAGE * pages + latest.size();
  }

  /** Returns its changes from number {@code first} on, in the order in which they were made. */
  List<Entry> since(int first, CellReader cells) {
    List<Entry> entries = new ArrayList<>();
    for (int page = first / PAGE; page < pages; page++) {
      Cell stored = cells.get(counts, keyOf(page));
      if (stored == null) {
        throw new DamagedDataException("the counts of a view lack a page of their journal", null);
      }
      entries.addAll(Varints.decoding(stored.payload(), CountLog::entriesOf));
    }
    entries.addAll(latest);
    return entries.subList(first % PAGE, entries.size());
  }

  void append(List<Entry> more, Engine.Transaction transaction) {
    List<Entry> all = new ArrayList<>(latest);
    all.addAll(more);
    int full = all.size() / PAGE;
    for (int page = 0; page < full; page++) {
      put(
          keyOf(pages + page),
          new KeyWriter(),
          all.subList(page * PAGE, (page + 1) * PAGE),
          transaction);
    }
    new CountLog(counts, generation, pages + full, all.subList(full * PAGE, all.size()))
        .store(transaction);
  }

  /** Its pages stay, to be overwritten. */
  void clear(Engine.Transaction transaction) {
    new CountLog(counts, generation + 1, 0, List.of()).store(transaction);
  }

  private void store(Engine.Transaction transaction) {
    KeyWriter out = new KeyWriter();
    Varints.write(generation, out);
    Varints.write(pages, out);
    put(HEAD, out, latest, transaction);
  }

  private void put(byte[] key, KeyWriter out, List<Entry> entries, Engine.Transaction transaction) {
    for (Entry entry : entries) {
      Varints.writeBytes(entry.key(), out);
      out.writeByte(entry.added() ? 1 : 0);
    }
    transaction.put(counts, new Cell(key, 0, Cell.NEVER, out.toByteArray()));
  }

  private static byte[] keyOf(int page) {
    return new byte[] {TAG, (byte) (page >> 8), (byte) page};
  }
}
