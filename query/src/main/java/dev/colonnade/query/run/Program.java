package dev.colonnade.query.run;

import com.google.common.base.Suppliers;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.read.RecordSource;
import dev.colonnade.internal.transaction.StoreContext;
import dev.colonnade.query.physical.Execution;
import dev.colonnade.query.physical.Head;
import dev.colonnade.query.physical.LetNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.physical.TableSlice;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.values.Field;
import dev.colonnade.values.TupleFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan that is ready to run on the stores that have one catalog. Immutable. */
public final class Program {
  private final Plan.Ready plan;
  private final ProgramSchema catalog;
  private final Execution.Tables tables;
  private final List<Layout> layouts;
  private final @Nullable Head head;

  /** The slice that a run starts with, if nothing but the run's parameters decide it. */
  private final @Nullable TableSlice first;

  private final Expr[] outputs;
  private final TupleFormat format;
  private final Supplier<Paging> paging;

  /** Prepares a plan. */
  public Program(Plan.Ready plan, ProgramSchema catalog) {
    BoundSelect query = plan.query();
    List<Expr.RankIn> ranks = Stream.concat(query.ranksInViews(), plan.ranksLookedUp()).toList();
    this.plan = plan;
    this.catalog = catalog;
    this.tables = new Execution.Tables(plan.root(), catalog);
    this.layouts =
        Stream.concat(tables.layouts(), ranks.stream().map(rank -> catalog.layout(rank.table())))
            .toList();
    this.head = ranks.isEmpty() ? Head.of(plan.root()).orElse(null) : null;
    this.first =
        plan.root().readUnder(node -> !(node instanceof LetNode)).map(ReadNode::slice).orElse(null);
    this.outputs = query.outputs().stream().map(BoundSelect.Output::value).toArray(Expr[]::new);
    this.format =
        TupleFormat.of(
            query.outputs().stream()
                .map(each -> Field.nullable(each.heading(), each.value().type()))
                .toList());
    this.paging = Suppliers.memoize(() -> Paging.of(plan));
  }

  /**
   * Starts a run, which sees the store as it is now.
   *
   * @throws ScriptException if a parameter is wrong
   */
  public Run start(RecordSource store, StoreContext context, Literals arguments) {
    return new Run(this, store, context, arguments);
  }

  /** Returns the plan. */
  public Plan.Ready plan() {
    return plan;
  }

  /** Returns the headings and types of the results. */
  public TupleFormat format() {
    return format;
  }

  /** The caller does not change the array. */
  Expr[] outputs() {
    return outputs;
  }

  ProgramSchema catalog() {
    return catalog;
  }

  Execution.Tables tables() {
    return tables;
  }

  /** Returns a layout of each family and view that it reads. */
  List<Layout> layouts() {
    return layouts;
  }

  @Nullable Head head() {
    return head;
  }

  /** Refuses a run whose values make no slice, before it has read anything. */
  void check(Context inputs) {
    if (head == null && first != null) {
      first.select(inputs);
    }
  }

  Paging paging() {
    return paging.get();
  }
}
