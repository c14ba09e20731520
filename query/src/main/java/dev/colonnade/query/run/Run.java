package dev.colonnade.query.run;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.internal.read.PageToken;
import dev.colonnade.internal.read.Ranker;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.RecordSource;
import dev.colonnade.internal.transaction.StoreContext;
import dev.colonnade.query.physical.Execution;
import dev.colonnade.query.physical.Want;
import java.lang.ref.Cleaner;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link Program}: its values, the moment that it sees, and what it must release. Not
 * thread-safe.
 */
public final class Run implements Context, AutoCloseable {
  private final Program program;
  private final StoreContext context;
  private final Literals arguments;
  private final Context inputs;
  private final Workspace workspace;
  private final Execution execution;
  private final RecordReader reader;
  private final boolean holdsSnapshot;
  private Runnable release = () -> {};
  private @Nullable IdentityHashMap<Expr.RankIn, Ranker> rankers;

  Run(Program program, RecordSource store, StoreContext context, Literals arguments) {

    this.context = context;
    this.program = program;
    this.arguments = arguments;
    this.inputs = program.plan().query().inputs().given(arguments);
    program.check(inputs);
    RecordReader latest = store.latest(program.layouts());
    List<Fields> head =
        program.head() == null
            ? null
            : program.head().fetch(program.tables(), store, latest, inputs);
    this.holdsSnapshot = head == null;
    this.reader = holdsSnapshot ? store.read(program.layouts()) : latest;
    this.workspace = new Workspace(this, context::scratchDirectory);
    this.execution = new Execution(program.tables(), reader, workspace, head);
  }

  /** Has {@code release} run when this is closed. */
  public void closeWith(Runnable release) {
    this.release = release;
  }

  /** Returns what it is a run of. */
  public Program program() {
    return program;
  }

  /** Starts to give all the results. */
  public Iterator<Fields> rows() {
    return program.plan().root().open(execution, workspace, Want.ALL);
  }

  /**
   * Starts to give the first page, or with a token that after the page that gave it.
   *
   * @param expected how many results the caller will take at most
   * @throws InvalidInputException if the token is from another SELECT
   */
  public Iterator<Fields> page(long expected, @Nullable String token) {
    return program
        .paging()
        .open(execution, workspace, expected, token == null ? null : bookmarkOf(token));
  }

  /** Returns the values of the result that a row makes. */
  public @Nullable Object[] resultOf(Fields row) {
    Expr[] outputs = program.outputs();
    @Nullable Object[] values = new Object[outputs.length];
    for (int i = 0; i < outputs.length; i++) {
      values[i] = outputs[i].evaluate(row, this);
    }
    return values;
  }

  /**
   * Returns the token of a page of {@code size} results that ended with {@code last}, and followed
   * {@code token}.
   */
  public String tokenAfter(Fields last, int size, @Nullable String token) {
    long taken = size + (token == null ? 0 : bookmarkOf(token).taken());
    return new PageToken(
            Bytes.copyOf(RowCodec.encode(SortKey.valuesOf(program.paging().order(), last, this))),
            taken)
        .encode(scope(), secret());
  }

  private Paging.Bookmark bookmarkOf(String text) {
    PageToken token =
        PageToken.decode(text, scope(), secret(), "this SELECT, with these values and this plan");
    try {
      List<@Nullable Object> values = RowCodec.decodeAll(token.last().toByteArray());
      checkArgument(values.size() == program.paging().order().size());
      for (int i = 0; i < values.size(); i++) {
        Object value = values.get(i);
        values.set(
            i, value == null ? null : program.paging().order().get(i).expr().type().accept(value));
      }
      return new Paging.Bookmark(values, token.taken());
    } catch (RuntimeException forged) {
      throw PageToken.refusal("this SELECT");
    }
  }

  private @Nullable Bytes secret() {
    return program.paging().showsItsOrder() ? null : context.secret();
  }

  /** Which results tie depends on what serves them, so a token is for one plan. */
  private String scope() {
    return Printer.print(program.plan().query().select())
        + arguments.print()
        + program.layouts().stream().map(layout -> layout.schema().name()).toList()
        + program.paging().order();
  }

  @Override
  public @Nullable Object valueOf(Expr.Slot slot) {
    return inputs.valueOf(slot);
  }

  @Override
  public Object rankOf(Expr.RankIn rank, List<Object> identity) {
    rankers = rankers == null ? new IdentityHashMap<>() : rankers;
    return rankers
        .computeIfAbsent(
            rank,
            unused ->
                new Ranking(
                        program.catalog().layout(rank.table()),
                        rank.scope(),
                        rank.tieDepth(),
                        rank.reversed())
                    .ranker(rank.measure(), reader))
        .placeOf(identity);
  }

  /** Throws {@link IllegalStateException} if the store has been closed. */
  public void checkOpen() {
    reader.checkOpen();
  }

  /** Returns what closes this, which also happens if a program drops {@code owner} half read. */
  public Cleaner.Cleanable ownedBy(Object owner) {
    return holdsSnapshot ? RecordReader.closeAfter(owner, this::close) : this::close;
  }

  @Override
  public void close() {
    try {
      workspace.close();
    } finally {
      release.run();
      reader.close();
    }
  }
}
