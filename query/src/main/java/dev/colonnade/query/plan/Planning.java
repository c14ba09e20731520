package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.query.physical.Site;
import dev.colonnade.schema.FamilySchema;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the parts of the planner share while one SELECT is planned. Not thread-safe. */
final class Planning {
  /**
   * Past this many tables planned, each join takes the first order that is tried, so that nesting
   * cannot multiply the work.
   */
  private static final int MOST_TRIALS = 2000;

  /**
   * What may be chosen.
   *
   * @param tables those from which a table's records can be read, the first choice first
   * @param rankings those in which its records can have a rank
   * @param filters whether the plan may do more than is served, and should then be the cheapest
   * @param asWritten whether the tables are read in the order of the text, and ranks are counted
   *     wherever they can be
   */
  record Options(
      Function<FromItem, List<FamilySchema>> tables,
      Function<FromItem, List<FamilySchema>> rankings,
      Site site,
      boolean filters,
      boolean asWritten) {}

  final BoundSelect query;
  final Options options;

  /** Conditions that were moved under an aggregate or a window, whose work bounds theirs. */
  final Set<Expr> excused = new HashSet<>();

  private int width;
  private int trials;
  private @Nullable Obstacle obstacle;
  private @Nullable Request first;

  Planning(BoundSelect query, Options options) {
    this.query = query;
    this.options = options;
    this.width = query.width();
  }

  /** Returns the first of some positions that no column has had. */
  int newPositions(int count) {
    width += count;
    return width - count;
  }

  /** Notes why the SELECT is not served. The first reason is the one that is given. */
  void refuse(Obstacle why) {
    obstacle = obstacle == null || (why.isFinal() && !obstacle.isFinal()) ? why : obstacle;
  }

  @Nullable Obstacle obstacle() {
    return obstacle;
  }

  /** A plan that need not be taken, and why it is not served, if it is not. */
  record Trial<T>(T planned, @Nullable Obstacle obstacle) {}

  /** Plans something without noting its obstacle. */
  <T> Trial<T> attempt(Supplier<T> work) {
    Obstacle before = obstacle;
    obstacle = null;
    Trial<T> trial = new Trial<>(work.get(), obstacle);
    obstacle = before;
    return trial;
  }

  <T> T take(Trial<T> trial) {
    Optional.ofNullable(trial.obstacle()).ifPresent(this::refuse);
    return trial.planned();
  }

  boolean mayTryAnother() {
    return trials < MOST_TRIALS && !options.asWritten();
  }

  /** Notes that a table is being planned. */
  void count(Request request) {
    trials++;
    first = first != null ? first : request;
  }

  /** Returns what was asked of the first table that was planned. */
  Request firstRequest() {
    return requireNonNull(first);
  }
}
