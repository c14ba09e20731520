package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.operator.Unnesting;
import dev.colonnade.internal.stage.Stage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the rows of a stage, from its inputs as they are. The key of a row in the target is a
 * prefix that its driver's record decides, and then its name: that of its match in the fan, or no
 * bytes if there is no fan. Immutable.
 */
final class StageRows {
  private static final int REMEMBERED = 1024;
  private static final int LARGEST_REMEMBERED = 4096;

  /**
   * What the target should have under a name.
   *
   * @param payload null for nothing
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Wanted(byte[] name, byte @Nullable [] payload) {}

  private record Sought(int input, ByteBuffer key) {}

  private final Stage stage;
  private final ResultTable target;
  private final InputTable driver;

  /** For each input, null unless it is a joined table. */
  private final List<@Nullable InputTable> tables;

  private final List<@Nullable Seeker> seekers;

  /** The number of the fan, or that of the inputs if there is none. */
  private final int fan;

  /** For each position of a row, the number of its input. */
  private final int[] owners;

  /** The lists have an element for each input. They may be filled in later. */
  StageRows(
      Stage stage,
      ResultTable target,
      List<@Nullable InputTable> tables,
      List<@Nullable Seeker> seekers) {
    this.stage = stage;
    this.target = target;
    this.tables = tables;
    this.seekers = seekers;
    this.driver = requireNonNull(tables.get(0));
    List<Stage.Input> inputs = stage.inputs();
    this.fan = (int) inputs.stream().takeWhile(each -> !each.fans()).count();
    this.owners =
        IntStream.rangeClosed(0, Iterables.getLast(inputs).marker())
            .map(position -> Iterables.indexOf(inputs, each -> each.holds(position)))
            .toArray();
  }

  ResultTable target() {
    return target;
  }

  InputTable driver() {
    return driver;
  }

  boolean hasFan() {
    return fan < stage.inputs().size();
  }

  /** Returns the name of the row that stands for no match, if the fan has one. */
  Optional<byte[]> padding() {
    return hasFan() && stage.inputs().get(fan).kind() == JoinKind.LEFT
        ? Optional.of(nameOf(Fields.NONE))
        : Optional.empty();
  }

  /** Returns whether the stage has a cell of its target, which the branches of a UNION share. */
  boolean owns(Cell cell) {
    return stage.target() == Stage.RESULTS
        || stage.driven() == 0
        || !(stage.values().get(0) instanceof Expr.Constant branch)
        || Objects.equals(branch.value(), new StoredRecord(target.layout(), cell).get(0));
  }

  /** Returns null if it would be too long. Then the record has no rows, or is refused. */
  byte @Nullable [] prefixOf(StoredRecord record) {
    List<@Nullable Object> values =
        evaluate(stage.values().subList(0, stage.driven()), driver.rowOf(record));
    try {
      return hasFan() ? target.bytesOf(0, values) : target.keyOf(values);
    } catch (InvalidInputException tooLong) {
      return null;
    }
  }

  /** Returns the name of a row from its match in the fan. */
  byte[] nameOf(Fields match) {
    return target.bytesOf(
        stage.driven(),
        evaluate(stage.values().subList(stage.driven(), target.layout().identitySize()), match));
  }

  /** Returns the values of a stage that has only its driver, or null if a record makes no row. */
  @Nullable List<@Nullable Object> valuesOf(StoredRecord record) {
    Fields row = driver.rowOf(record);
    return meets(driver.input().filters(), row) ? evaluate(stage.values(), row) : null;
  }

  static List<@Nullable Object> evaluate(List<Expr> exprs, Fields row) {
    List<@Nullable Object> values = new ArrayList<>(exprs.size());
    for (Expr each : exprs) {
      values.add(each.evaluate(row, Context.NONE));
    }
    return values;
  }

  static boolean meets(List<Expr> conditions, Fields row) {
    for (Expr condition : conditions) {
      if (!condition.holds(row, Context.NONE)) {
        return false;
      }
    }
    return true;
  }

  /** Computes rows for as long as the inputs do not change. Not thread-safe. */
  final class Pass {
    private final Derivation.Output out;
    private final Map<Sought, Optional<Fields>> recent = new HashMap<>();

    Pass(Derivation.Output out) {
      this.out = out;
    }

    /** Starts on the rows of a record of the driver. {@code failed} hears of each that fails. */
    OfRecord of(StoredRecord record, Consumer<InvalidInputException> failed) {
      OfRecord rows = new OfRecord(record, failed);
      rows.advanceTo(fan);
      return rows;
    }

    /** Says which records will be looked up for some of the driver, before the fan. */
    void expectParents(List<StoredRecord> records) {
      List<OfRecord> all =
          records.stream().map(each -> new OfRecord(each, blamedInItsTurn -> {})).toList();
      for (int i = 1; i < fan && all.size() > 1; i++) {
        Seeker seeker = seekers.get(i);
        if (seeker != null && seeker.namesRecord()) {
          List<byte[]> keys = new ArrayList<>();
          for (OfRecord each : all) {
            each.advanceTo(i);
            each.prefixIn(seeker).ifPresent(keys::add);
          }
          out.expect(requireNonNull(tables.get(i)).layout().table(), keys);
        }
      }
    }

    private @Nullable Fields lookUp(int input, byte[] key) {
      Sought sought = new Sought(input, ByteBuffer.wrap(key));
      Optional<Fields> found = recent.get(sought);
      if (found == null) {
        InputTable table = requireNonNull(tables.get(input));
        Cell cell = out.reader().cells().get(table.layout().table(), key);
        found = Optional.ofNullable(cell).map(table::rowOf);
        if (recent.size() == REMEMBERED * tables.size()) {
          recent.clear();
        }
        if (cell == null || cell.payload().length <= LARGEST_REMEMBERED) {
          recent.put(sought, found);
        }
      }
      return found.orElse(null);
    }

    /**
     * The rows of one record of the driver. As fields, it is the one that is being put together.
     */
    final class OfRecord implements Fields {
      private final Fields[] parts = new Fields[stage.inputs().size()];
      private final Consumer<InvalidInputException> failed;
      private final byte @Nullable [] prefix;
      private boolean mayHaveSome = true;
      private int joined;

      private OfRecord(StoredRecord record, Consumer<InvalidInputException> failed) {
        this.failed = failed;
        parts[0] = driver.rowOf(record);
        prefix = prefixOf(record);
      }

      /** See {@link StageRows#prefixOf}. */
      byte @Nullable [] prefix() {
        return prefix;
      }

      @Override
      public @Nullable Object get(int position) {
        return parts[owners[position]].get(position);
      }

      private <T> @Nullable T attempt(Supplier<@Nullable T> work) {
        try {
          return work.get();
        } catch (InvalidInputException e) {
          failed.accept(e);
          return null;
        }
      }

      private void advanceTo(int end) {
        int start = joined;
        mayHaveSome = mayHaveSome && Boolean.TRUE.equals(attempt(() -> joinAll(start, end)));
        joined = end;
      }

      private Optional<byte[]> prefixIn(Seeker seeker) {
        return Optional.ofNullable(mayHaveSome ? attempt(() -> seeker.prefixFor(this)) : null);
      }

      /** Joins inputs that have at most one match, and returns whether there is still a row. */
      private boolean joinAll(int start, int end) {
        for (int i = start; i < end; i++) {
          Stage.Input input = stage.inputs().get(i);
          if ((i > 0 && !join(i) && input.kind() == JoinKind.INNER)
              || !meets(input.filters(), this)) {
            return false;
          }
        }
        return true;
      }

      /** Gives the row the first match of an input, or else nulls, and returns which. */
      private boolean join(int input) {
        Seeker seeker = seekers.get(input);
        Fields match = null;
        if (seeker != null && seeker.namesRecord()) {
          byte[] key = seeker.prefixFor(this);
          Fields found = key == null ? null : lookUp(input, key);
          match = matches(input, found) ? found : null;
        } else {
          Iterator<Fields> all =
              Iterators.filter(
                  Iterators.transform(candidates(input, null, 2), Map.Entry::getValue),
                  each -> matches(input, each));
          match = Iterators.getNext(all, null);
          if (stage.inputs().get(input).kind() == JoinKind.SINGLE && all.hasNext()) {
            match =
                position -> {
                  throw Joining.severalResults();
                };
          }
        }
        parts[input] = match == null ? Fields.NONE : match;
        return match != null;
      }

      private boolean matches(int input, @Nullable Fields candidate) {
        parts[input] = candidate == null ? Fields.NONE : candidate;
        return candidate != null && meets(stage.inputs().get(input).on(), this);
      }

      /**
       * Returns what may match the row in an input, by name, and beyond {@code after} if that is
       * given.
       */
      private Iterator<Map.Entry<byte[], Fields>> candidates(
          int input, byte @Nullable [] after, int expected) {
        Seeker seeker = seekers.get(input);
        if (seeker == null) {
          NavigableMap<byte[], Fields> all = elements(input);
          return (after == null ? all : all.tailMap(after, false)).entrySet().iterator();
        }
        byte[] sought = seeker.prefixFor(this);
        if (sought == null) {
          return Collections.emptyIterator();
        }
        InputTable table = requireNonNull(tables.get(input));
        Iterator<Seeker.Found> found = seeker.under(sought, after, expected, out);
        return Streams.stream(
                expected > 2 ? out.readAhead(found, some -> seeker.expect(some, out)) : found)
            .<Map.Entry<byte[], Fields>>mapMulti(
                (each, next) -> {
                  Cell cell = seeker.read(each, out);
                  if (cell != null) {
                    next.accept(Map.entry(each.name(), table.rowOf(cell)));
                  }
                })
            .iterator();
      }

      private NavigableMap<byte[], Fields> elements(int number) {
        Stage.Input input = stage.inputs().get(number);
        Object collection =
            ((Stage.FromElements) input.feed()).collection().evaluate(this, Context.NONE);
        NavigableMap<byte[], Fields> all = new TreeMap<>(Arrays::compareUnsigned);
        long place = 0;
        for (List<@Nullable Object> element :
            Unnesting.elementsOf(collection, input.marker() - input.offset() > 2)) {
          long own = place++;
          Bytes marker = Bytes.copyOf(Longs.toByteArray(input.kind() == JoinKind.SEMI ? 0 : own));
          Fields fields =
              position ->
                  position == input.marker()
                      ? marker
                      : position == input.marker() - 1
                          ? own
                          : element.get(position - input.offset());
          all.put(input.fans() ? nameOf(fields) : Longs.toByteArray(own), fields);
        }
        return all;
      }

      /**
       * Joins what comes after the fan, which has its match, and returns the payload of the row.
       */
      private byte @Nullable [] finish(byte[] name) {
        boolean isRow =
            !hasFan()
                || (meets(stage.inputs().get(fan).filters(), this)
                    && joinAll(fan + 1, parts.length));
        if (!isRow) {
          return null;
        }
        List<@Nullable Object> values = evaluate(stage.values(), this);
        byte[] payload = target.payloadOf(values);
        if (payload != null
            && (prefix == null || prefix.length + name.length > Layout.MAX_KEY_BYTES)) {
          // This throws if a part of the key is too long, and says which.
          var unused = target.keyOf(values.subList(0, target.layout().identitySize()));
        }
        return payload;
      }

      /** Returns the payload of the row that has a name, or null if there is none. */
      byte @Nullable [] at(byte[] name) {
        return !mayHaveSome
            ? null
            : attempt(() -> !hasFan() || takeMatch(name) ? finish(name) : null);
      }

      private boolean takeMatch(byte[] name) {
        if (padding().filter(each -> Arrays.equals(each, name)).isPresent()) {
          return !join(fan);
        }
        Seeker seeker = seekers.get(fan);
        if (seeker == null) {
          return matches(fan, elements(fan).get(name));
        }
        byte[] sought = seeker.prefixFor(this);
        Seeker.Found found = sought == null ? null : seeker.at(sought, name, out);
        Cell cell = found == null ? null : seeker.read(found, out);
        return cell != null && matches(fan, requireNonNull(tables.get(fan)).rowOf(cell));
      }

      /**
       * Returns its rows in the order of their names; unless {@code after} is null, those beyond
       * that.
       */
      Iterator<Wanted> after(byte @Nullable [] after) {
        if (!hasFan()) {
          return Iterators.singletonIterator(new Wanted(StateTable.EMPTY, at(StateTable.EMPTY)));
        }
        List<Wanted> padded =
            padding().filter(each -> after == null).map(name -> new Wanted(name, at(name))).stream()
                .toList();
        Iterator<Map.Entry<byte[], Fields>> candidates =
            mayHaveSome ? attempt(() -> candidates(fan, after, 64)) : null;
        return Iterators.concat(
            padded.iterator(),
            Iterators.transform(
                requireNonNullElse(candidates, Collections.emptyIterator()),
                each ->
                    new Wanted(
                        each.getKey(),
                        attempt(
                            () -> matches(fan, each.getValue()) ? finish(each.getKey()) : null))));
      }
    }
  }
}
