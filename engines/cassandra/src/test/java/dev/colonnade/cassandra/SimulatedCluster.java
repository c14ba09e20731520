package dev.colonnade.cassandra;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.Reader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A cluster in a {@link Simulation}, behind a network that does its worst. It is weaker than
 * Cassandra in one way: a logged batch may be cut short for good.
 */
final class SimulatedCluster {
  enum Mishap {
    /** The request takes seconds, and succeeds. */
    SLOW,
    /** It fails, and never arrives. */
    LOST,
    /** It fails, and arrives up to a minute later. */
    LATE,
    /** It succeeds, and arrives once more later. */
    REPEATED,
    /** It arrives, and its sender dies. */
    KILLED,
    /** Its whole process stands still for long enough to be taken for dead. */
    PAUSED
  }

  private record Chunk(UUID writer, int number) {}

  /** What has happened so far. */
  final Multiset<Mishap> mishaps = HashMultiset.create();

  /** What may happen from now on. */
  List<Mishap> possible = List.of();

  /** False plants a bug: a compare and set that always sets. */
  boolean compares = true;

  private final Simulation time;
  private final Map<Integer, NavigableMap<byte[], Cell>> cells = new HashMap<>();
  private final List<Mutation.Delete> tombstones = new ArrayList<>();
  private final Map<Stripe.Id, Stripe> stripes = new TreeMap<>();
  private final Map<Stripe.Id, Long> beats = new HashMap<>();
  private final Map<Stripe.Id, Long> applied = new HashMap<>();
  private final Map<Chunk, byte[]> chunks = new HashMap<>();
  private final Map<Integer, Long> guards = new HashMap<>();
  private Replicas.StoredCatalog catalog = new Replicas.StoredCatalog(Long.MIN_VALUE, new byte[0]);
  private long clock = Long.MIN_VALUE;
  private int nextId;

  SimulatedCluster(Simulation time) {
    this.time = time;
  }

  private NavigableMap<byte[], Cell> cellsOf(Table table) {
    return cells.computeIfAbsent(table.id(), unused -> new TreeMap<>(Arrays::compareUnsigned));
  }

  private static boolean hides(Mutation.Delete delete, Cell cell) {
    return cell.timestamp() <= delete.timestamp() && delete.span().encloses(Span.of(cell.key()));
  }

  private void make(Mutation change) {
    if (change instanceof Mutation.Delete delete) {
      tombstones.add(delete);
      cellsOf(change.table()).values().removeIf(cell -> hides(delete, cell));
    } else if (change instanceof Mutation.Put put
        && tombstones.stream()
            .noneMatch(each -> each.table().id() == put.table().id() && hides(each, put.cell()))) {
      cellsOf(put.table())
          .merge(put.key(), put.cell(), (old, now) -> now.supersedes(old) ? now : old);
    }
  }

  private Stripe stored(Stripe.Id id) {
    Stripe stripe = stripes.getOrDefault(id, Stripe.unused(id));
    return Stripe.of(
        id,
        stripe.sequence(),
        stripe.state(),
        beats.getOrDefault(id, 0L),
        applied.getOrDefault(id, 0L));
  }

  /** The connection of one process. */
  final class Connection implements Replicas {
    boolean isDead;
    private long pausedUntil;

    private <T> T ask(Supplier<T> request) {
      travel();
      Mishap mishap =
          possible.isEmpty() || time.random.nextInt(60) > 0
              ? null
              : possible.get(time.random.nextInt(possible.size()));
      if (mishap != null) {
        mishaps.add(mishap);
      }
      if (mishap == Mishap.LATE || mishap == Mishap.REPEATED) {
        time.after(
            time.upTo(Duration.ofSeconds(time.random.nextBoolean() ? 1 : 60)),
            () -> {
              var unused = request.get();
            });
      }
      if (mishap == Mishap.LOST || mishap == Mishap.LATE) {
        throw new StoreUnavailableException("outcome unknown: no answer came", null);
      } else if (mishap == Mishap.SLOW) {
        time.sleep(time.upTo(Duration.ofSeconds(3)));
      } else if (mishap == Mishap.PAUSED) {
        pausedUntil = time.nanoTime() + time.upTo(Stripes.SILENCE.multipliedBy(2)).toNanos();
      }
      T answer = request.get();
      isDead |= mishap == Mishap.KILLED;
      travel();
      return answer;
    }

    private void travel() {
      if (!isDead) {
        time.sleep(
            time.upTo(Duration.ofMillis(2)).plusNanos(Math.max(0, pausedUntil - time.nanoTime())));
      }
      if (isDead) {
        throw new Simulation.Killed();
      }
    }

    private void tell(Runnable request) {
      ask(
          () -> {
            request.run();
            return true;
          });
    }

    private CompletableFuture<?> start(Runnable request) {
      return CompletableFuture.runAsync(() -> tell(request), Runnable::run);
    }

    /** Some reads are said to be cluttered, so that views are swept. */
    @Override
    public Reader reader(Use use, BiConsumer<Table, Span> cluttered) {
      return new Reader() {
        @Override
        public Cell get(Table table, byte[] key) {
          return ask(() -> cellsOf(table).get(key));
        }

        @Override
        public CellReader.Chunk read(Table table, Span span, boolean reversed, int limit) {
          if (time.random.nextInt(4) == 0) {
            cluttered.accept(table, span);
          }
          List<Cell> found =
              ask(
                  () ->
                      (reversed ? cellsOf(table).descendingMap() : cellsOf(table))
                          .values().stream()
                              .filter(cell -> span.encloses(Span.of(cell.key())))
                              .limit(limit)
                              .toList());
          return new CellReader.Chunk(found, found.size() == limit);
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public void checkKey(Table table, byte[] key) {}

    @Override
    public void apply(Iterator<Mutation> changes, boolean belongTogether) {
      Iterators.partition(changes, 1 + time.random.nextInt(6))
          .forEachRemaining(some -> tell(() -> some.forEach(SimulatedCluster.this::make)));
    }

    @Override
    public int reserveIds(int least, int count) {
      return ask(
          () -> {
            nextId = Math.max(nextId, least) + count;
            return nextId - count;
          });
    }

    @Override
    public void setTables(Collection<Table> tables, Lineage committed, BooleanSupplier isInCharge) {
      tell(() -> tables.forEach(SimulatedCluster.this::cellsOf));
    }

    @Override
    public Stripe stripe(Stripe.Id id) {
      return ask(() -> stored(id));
    }

    @Override
    public List<Stripe.Id> unapplied() {
      return ask(() -> stripes.keySet().stream().filter(id -> !stored(id).isApplied()).toList());
    }

    @Override
    public boolean swap(Stripe next) {
      return ask(
          () -> {
            boolean isNext = !compares || stored(next.id()).sequence() == next.sequence() - 1;
            if (isNext) {
              stripes.put(next.id(), next);
            }
            return isNext;
          });
    }

    @Override
    public CompletableFuture<?> markApplied(Stripe committed) {
      return start(() -> applied.merge(committed.id(), committed.sequence(), Math::max));
    }

    @Override
    public CompletableFuture<?> beat(Stripe.Id id) {
      long sent = time.nanoTime();
      return start(() -> beats.merge(id, sent, Math::max));
    }

    @Override
    public void putChunk(UUID writer, int number, byte[] chunk) {
      tell(() -> chunks.put(new Chunk(writer, number), chunk));
    }

    @Override
    public byte[] chunk(UUID writer, int number) {
      return ask(() -> chunks.get(new Chunk(writer, number)));
    }

    @Override
    public void removeChunk(UUID writer, int number) {
      tell(() -> chunks.remove(new Chunk(writer, number)));
    }

    @Override
    public CompletableFuture<?> guard(int family, Duration lifetime) {
      return start(() -> guards.put(family, time.nanoTime() + lifetime.toNanos()));
    }

    @Override
    public Notices notices() {
      long version = ask(() -> catalog.version());
      return ask(
          () ->
              new Notices(
                  Set.copyOf(Maps.filterValues(guards, end -> end > time.nanoTime()).keySet()),
                  version,
                  clock));
    }

    @Override
    public StoredCatalog catalogAfter(long known) {
      return ask(() -> catalog.version() > known ? catalog : null);
    }

    @Override
    public void putCatalog(StoredCatalog next) {
      tell(() -> catalog = next.version() > catalog.version() ? next : catalog);
    }

    @Override
    public long clock() {
      return ask(() -> clock);
    }

    @Override
    public CompletableFuture<?> raiseClock(long timestamp) {
      return start(() -> clock = Math.max(clock, timestamp));
    }

    @Override
    public void checkOpen() {}

    @Override
    public void close() {
      isDead = true;
    }
  }
}
