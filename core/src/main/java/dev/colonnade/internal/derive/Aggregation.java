package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.stage.GroupPlan;
import dev.colonnade.schema.QualifiedName;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the groups of a SELECT, and the result of each, by taking the values of a changed row out
 * of one group and into another.
 */
public final class Aggregation implements Stepwise {
  /** The sign of deferred work that changes no member. */
  private static final byte[] NO_CHANGE = {0};

  private final StageRows rows;
  private final Layout source;
  private final GroupPlan groups;
  private final StateTable states;
  private final @Nullable GroupInputs inputs;
  private final ResultTable results;
  private final @Nullable Members members;

  /** There are {@code inputs} if an aggregate needs them, and {@code members} if it takes steps. */
  Aggregation(
      StageRows rows,
      GroupPlan groups,
      StateTable states,
      @Nullable GroupInputs inputs,
      @Nullable Members members) {
    this.rows = rows;
    this.members = members;
    this.source = rows.driver().layout();
    this.groups = groups;
    this.states = states;
    this.inputs = inputs;
    this.results = rows.target();
  }

  @Override
  public QualifiedName view() {
    return results.layout().schema().name();
  }

  @Override
  public Layout source() {
    return source;
  }

  @Override
  public List<Layout> targets() {
    return inputs == null
        ? List.of(results.layout(), states.layout())
        : List.of(results.layout(), states.layout(), inputs.table().layout());
  }

  /** What a row brings to the group whose state has the key {@code group}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Member(byte[] group, List<@Nullable Object> values) {
    @Nullable Object inputOf(Aggregate aggregate) {
      return requireNonNull(aggregate.argument()).evaluate(values::get, Context.NONE);
    }
  }

  /**
   * Returns the key of the group to which these values belong, or null if they have a null where
   * format 2 kept none.
   *
   * @throws InvalidInputException if no group could take them
   */
  private byte @Nullable [] groupOf(List<@Nullable Object> values) {
    List<@Nullable Object> identity = values.subList(0, results.layout().identitySize());
    if (identity.contains(null)) {
      return null;
    }
    for (Aggregate each : groups.aggregates()) {
      each.check(values::get);
    }
    return StateTable.key(results.keyOf(identity));
  }

  private @Nullable Member memberOf(
      @Nullable StoredRecord record, Consumer<InvalidInputException> failed) {
    try {
      List<@Nullable Object> values = record == null ? null : rows.valuesOf(record);
      byte[] group = values == null ? null : groupOf(values);
      return group == null ? null : new Member(group, requireNonNull(values));
    } catch (InvalidInputException e) {
      failed.accept(blame(e, requireNonNull(record)));
      return null;
    }
  }

  @Override
  public void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out) {
    change(
        requireNonNullElse(after, before).cell().key(),
        memberOf(before, thenItWasInNoGroup -> {}),
        memberOf(after, out::refuse),
        out);
  }

  private static boolean areSame(@Nullable Member was, @Nullable Member is) {
    return was == null ? is == null : is != null && was.values().equals(is.values());
  }

  private void change(byte[] record, @Nullable Member was, @Nullable Member is, Output out) {
    if (areSame(was, is)) {
      return;
    }
    if (was != null) {
      defer(was, /* sign= */ -1, is, record, out);
      if (members != null) {
        members.remove(was.group(), record, out);
      }
    }
    if (is != null) {
      defer(is, /* sign= */ 1, was, record, out);
      if (members != null) {
        members.put(is.group(), record, is.values(), out);
      }
    }
  }

  @Override
  public void begin(Output out) {
    if (groups.isTotal()) {
      out.defer(this, StateTable.key(results.keyOf(List.of())), NO_CHANGE);
    }
  }

  @Override
  public boolean hasFirstStep() {
    return groups.isTotal();
  }

  /** Its item is no record's key, or that of the only one. */
  @Override
  public void leaveFirstStep(Output out) {
    if (groups.isTotal()) {
      out.leave(this, StateTable.key(results.keyOf(List.of())), StateTable.EMPTY);
    }
  }

  /** The key is a group, and the item the key of a record that is or was in it. */
  @Override
  public void leaveSteps(@Nullable StoredRecord before, @Nullable StoredRecord after, Output out) {
    if (members == null) {
      throw new StoreUnavailableException(
          "the view '" + view().name() + "' is in an earlier stored format, which takes no writes",
          "open the store once as a user who may make and change its tables");
    }
    Member was = memberOf(before, thenItWasInNoGroup -> {});
    Member is = memberOf(after, out::refuse);
    if (!areSame(was, is)) {
      byte[] record = requireNonNullElse(after, before).cell().key();
      Stream.ofNullable(was).forEach(member -> out.leave(this, member.group(), record));
      Stream.ofNullable(is).forEach(member -> out.leave(this, member.group(), record));
    }
  }

  @Override
  public void take(byte[] group, List<byte[]> items, Output out) {
    Members kept = requireNonNull(members);
    List<byte[]> records =
        items.stream().filter(each -> each.length > 0 || source.identitySize() == 0).toList();
    begin(out);
    out.enter(states.layout().table(), List.of(group));
    out.expect(source.table(), records);
    out.expect(
        states.layout().table(),
        Stream.concat(Stream.of(group), records.stream().map(each -> kept.keyOf(group, each)))
            .toList());
    for (byte[] record : records) {
      Cell cell = out.reader().cells().get(source.table(), record);
      Member is = memberOf(cell == null ? null : new StoredRecord(source, cell), out::refuse);
      List<@Nullable Object> values = kept.valuesOf(group, record, out);
      change(
          record,
          values == null ? null : new Member(group, values),
          is != null && Arrays.equals(is.group(), group) ? is : null,
          out);
    }
  }

  /**
   * Lists a record among the {@link Members} of a group that has counted it, as formats 1 and 2 did
   * not.
   */
  public void enrol(StoredRecord record, Output out) {
    Member member = memberOf(record, thenItIsInNoGroup -> {});
    if (member != null) {
      requireNonNull(members).put(member.group(), record.cell().key(), member.values(), out);
    }
  }

  /** An input that {@code other} has too stays as it is. */
  private void defer(Member member, int sign, @Nullable Member other, byte[] record, Output out) {
    byte[] group = member.group();
    out.defer(this, group, Cut.join(new byte[] {(byte) sign}, RowCodec.encode(member.values())));
    for (int i = 0; inputs != null && i < groups.aggregates().size(); i++) {
      Aggregate aggregate = groups.aggregates().get(i);
      Object value = GroupInputs.keeps(aggregate) ? member.inputOf(aggregate) : null;
      if (value != null
          && !(other != null
              && Arrays.equals(other.group(), group)
              && value.equals(other.inputOf(aggregate)))) {
        out.defer(
            this,
            inputs.keyOf(group, i, value, record),
            sign > 0 ? RowCodec.encode(List.of(value)) : StateTable.EMPTY);
      }
    }
  }

  @Override
  public void expect(List<EncodedRecord> deferred, Output out) {
    out.expect(
        states.layout().table(),
        Lists.transform(deferred, each -> StateTable.prefix(each.key(), 1)));
  }

  @Override
  public void settle(PeekingIterator<EncodedRecord> deferred, Output out) {
    while (deferred.hasNext()) {
      // The changes of a group's rows have its key, and those of its inputs follow.
      byte[] group = deferred.peek().key();
      Cell stored = out.reader().cells().get(states.layout().table(), group);
      GroupState state = new GroupState(groups, stored == null ? null : StateTable.stateOf(stored));
      byte[] key = StateTable.part(group, 0);
      // A result follows from its state, so the old one need not be read; unless that is of a total
      // with no members, which may be yet to begin.
      byte[] before =
          stored == null && groups.isTotal()
              ? results.read(key, out)
              : resultOf(state, thenItHadNone -> {});
      while (deferred.hasNext() && Arrays.equals(deferred.peek().key(), group)) {
        byte[] change = deferred.next().payload();
        Progress.report(Progress.Stage.WRITING, 0);
        if (!Arrays.equals(change, NO_CHANGE)) {
          state.change(RowCodec.decodeAll(Arrays.copyOfRange(change, 1, change.length)), change[0]);
        }
      }
      if (!state.isSound()) {
        throw new DamagedDataException(
            view() + ": a group lacks a record that it should have",
            "'colonnade verify --repair' rebuilds the view",
            null);
      }
      while (deferred.hasNext() && Cut.startsWith(deferred.peek().key(), group)) {
        requireNonNull(inputs).settle(deferred, state, stored == null, out);
      }
      byte[] bytes = state.toBytes();
      if (bytes != null) {
        states.put(group, bytes, out);
      } else if (stored != null) {
        states.remove(group, out);
      }
      results.change(key, before, resultOf(state, out::refuse), out);
    }
  }

  /** Returns the payload of a group's result, or null if it has none. */
  private byte @Nullable [] resultOf(GroupState state, Consumer<InvalidInputException> failed) {
    if (state.isEmpty() && !groups.isTotal()) {
      return null;
    }
    try {
      Fields row = state.row();
      for (Expr condition : groups.having()) {
        if (!condition.holds(row, Context.NONE)) {
          return null;
        }
      }
      return results.payloadOf(StageRows.evaluate(groups.fields(), row));
    } catch (InvalidInputException e) {
      Layout layout = results.layout();
      List<Object> identity =
          layout.accept(0, state.sharedValues().subList(0, layout.identitySize()));
      failed.accept(
          e.at("view '" + view().name() + "' cannot take the group " + layout.describe(identity)));
      return null;
    }
  }
}
