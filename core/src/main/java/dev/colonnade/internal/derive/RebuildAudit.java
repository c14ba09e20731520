package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.CellScan;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.sort.ExternalSort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rebuilds the tables of a derivation in a sort, and compares that with what is stored. */
final class RebuildAudit implements Derivation.Audit, Derivation.Output {
  private static final int MOST_FAILURES = 5;

  private final List<String> failures = new ArrayList<>();
  private final Derivation derivation;
  private final List<Layout> targets;
  private final RecordReader reader;
  private final RecordReader withoutTargets;
  private final Agenda agenda;

  /**
   * The cells that should be there, each after the number of its target and its place in a scan.
   * The origin is the length of those two.
   */
  private final ExternalSort expected;

  RebuildAudit(Derivation derivation, RecordReader reader, Supplier<Path> scratch) {
    this.derivation = derivation;
    this.targets = derivation.targets();
    this.reader = reader;
    this.agenda = new Agenda(scratch);
    this.expected = new ExternalSort(scratch, ExternalSort.MEMORY);
    this.withoutTargets = reader.timeless(new WithoutTargets());
  }

  @Override
  public long finish(Consumer<String> problems) {
    try (agenda;
        expected) {
      derivation.begin(this);
      derivation.rebuild(this);
      agenda.settle(List.of(derivation), this);
      PeekingIterator<EncodedRecord> all = Iterators.peekingIterator(expected.sorted());
      long entries = 0;
      for (int i = 0; i < targets.size(); i++) {
        entries += compare(i, all, problems);
      }
      return entries;
    }
  }

  /** Returns how many entries the target has, if statements can read it. */
  private long compare(int number, PeekingIterator<EncodedRecord> all, Consumer<String> problems) {
    Layout target = targets.get(number);
    PeekingIterator<Cell> stored =
        Iterators.peekingIterator(
            Iterators.filter(
                reader.cells().scan(target.table(), CellScan.Request.ALL),
                cell -> number > 0 || derivation.owns(cell)));
    long count = 0;
    while (all.hasNext() && all.peek().key()[0] == number) {
      EncodedRecord next = all.next();
      byte[] key = Arrays.copyOfRange(next.key(), (int) next.origin(), next.key().length);
      Cell wanted = new Cell(key, 0, Cell.NEVER, next.payload());
      while (stored.hasNext()
          && Arrays.compareUnsigned(sortKeyOf(target, stored.peek()), next.key()) < 0) {
        problems.accept(describe(target, stored.next()) + " should not be there");
      }
      if (!stored.hasNext() || !Arrays.equals(stored.peek().key(), wanted.key())) {
        problems.accept(describe(target, wanted) + " is missing");
      } else if (!Arrays.equals(stored.next().payload(), wanted.payload())) {
        problems.accept(describe(target, wanted) + " is out of date");
      }
      count++;
    }
    stored.forEachRemaining(
        cell -> problems.accept(describe(target, cell) + " should not be there"));
    return StateTable.is(target) ? 0 : count;
  }

  private static String describe(Layout target, Cell cell) {
    return StateTable.is(target)
        ? "something that it keeps to follow its sources"
        : "the entry " + target.describe(new StoredRecord(target, cell).identity());
  }

  @Override
  public void replace(Layout target, @Nullable Cell before, @Nullable Cell after, long timestamp) {
    Cell cell = requireNonNull(after);
    byte[] key = sortKeyOf(target, cell);
    expected.add(new EncodedRecord(key, cell.payload(), 0, key.length - cell.key().length));
  }

  private byte[] sortKeyOf(Layout target, Cell cell) {
    return Cut.join(
        new byte[] {(byte) targets.indexOf(target)},
        reader.cells().placeOf(target.table(), cell.key()),
        cell.key());
  }

  @Override
  public void defer(Derivation to, byte[] key, byte[] payload) {
    agenda.add(to, key, payload);
  }

  @Override
  public RecordReader reader() {
    return withoutTargets;
  }

  @Override
  public long timestamp() {
    return 0;
  }

  /** What fails has no entry. */
  @Override
  public void refuse(InvalidInputException failure) {
    if (failures.size() < MOST_FAILURES) {
      failures.add(failure.problem());
    }
  }

  @Override
  public List<String> failures() {
    return failures;
  }

  private final class WithoutTargets implements CellReader {
    private boolean isTarget(Table table) {
      return targets.stream().anyMatch(each -> each.table().id() == table.id());
    }

    @Override
    public @Nullable Cell get(Table table, byte[] key) {
      return isTarget(table) ? null : reader.cells().get(table, key);
    }

    @Override
    public Chunk read(Table table, Span span, boolean reversed, int limit) {
      return isTarget(table)
          ? new Chunk(List.of(), /* more= */ false)
          : reader.cells().read(table, span, reversed, limit);
    }

    @Override
    public Iterator<Cell> scan(Table table) {
      return isTarget(table) ? Collections.emptyIterator() : reader.cells().scan(table);
    }
  }
}
