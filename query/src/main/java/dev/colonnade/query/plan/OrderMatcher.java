package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.bind.Spelling;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.query.physical.Arrangement;
import dev.colonnade.query.physical.TableSlice;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds how to read a slice so that its records come in the order that is asked for, one demand
 * after another. It serves for one attempt.
 */
final class OrderMatcher {
  /**
   * One level of the stored order.
   *
   * @param depth the number of identity fields up to and with it
   */
  private record Level(Expr expr, Direction direction, int depth, boolean isBucket) {}

  private final Request request;
  private final Spelling spelling;
  private final FamilySchema table;
  private final boolean merges;
  private final List<Level> levels = new ArrayList<>();

  /** The levels that vary within one read, and have no place in the order yet. */
  private final List<Level> open = new ArrayList<>();

  /** What is the same throughout each of the reads that are merged. */
  private final Set<Expr> listed = new HashSet<>();

  /** What records share that tie in the order so far. */
  private final Set<Expr> known;

  /** A level's direction is settled only once it is known whether it is read backwards. */
  private final List<Supplier<SortKey>> order = new ArrayList<>();

  private final Map<Boolean, Boolean> reversedByIsRow = new HashMap<>();
  private @Nullable Level last;
  private @Nullable Level endOfRow;
  private int grouping;
  private String obstacle = "";

  OrderMatcher(Request request, Spelling spelling, TableSlice slice, boolean merges) {
    this.request = request;
    this.spelling = spelling;
    this.table = slice.table();
    this.merges = merges;
    this.known = new HashSet<>(request.item().columns(slice.fixed()));
    FromItem from = request.item();
    Bucket bucket = table.bucket();
    for (int i = 0; i < table.identity().size(); i++) {
      if (bucket != null && i == table.key().size()) {
        levels.add(
            new Level(
                from.periodOf(bucket),
                table.identity().get(table.indexOf(bucket.field())).direction(),
                i,
                true));
      }
      KeyField field = table.identity().get(i);
      Name shown = FamilySchema.originalOf(field.name());
      Expr value = from.column(from.family().has(shown) ? shown : field.name());
      levels.add(new Level(value, field.direction(), i + 1, false));
      if (!shown.equals(field.name()) && mayBeNull(value)) {
        // A twin has its nulls last only as it is stored.
        reversedByIsRow.put(i < table.key().size(), false);
      }
      if (merges && i < slice.listed()) {
        listed.add(from.column(field.name()));
      }
    }
    levels.stream().filter(level -> !isSteady(level.expr())).forEach(open::add);
  }

  /** Returns whether one read has one value of it among the records that tie so far. */
  private boolean isSteady(Expr expr) {
    return request.sources().determines(Sets.union(known, listed), expr);
  }

  /** Returns why the last demand was not met. */
  String obstacle() {
    return obstacle;
  }

  /**
   * Asks that the records of each partition come together, and the partitions in their order. The
   * rest of one can be skipped only if whole levels make it.
   */
  boolean takePartitions(SortOrder order) {
    boolean isPerRow = request.need().cuts().contains(Need.Cut.PER_ROW);
    if (!takeOrder(order.ofPartitions(), /* wholeLevels= */ isPerRow)) {
      return false;
    }
    boolean met =
        takeTogether(
            Lists.transform(order.partition(), SortKey::expr), /* wholeLevels= */ isPerRow);
    endOfRow = last;
    obstacle =
        isPerRow
            ? "its rows are other rows"
            : "PARTITION BY must take its leading fields, so that each partition is together";
    return met;
  }

  /** Asks that the records of each group come together. */
  boolean takeGroups() {
    boolean met =
        takeTogether(requireNonNullElse(request.groupKeys(), List.of()), /* wholeLevels= */ false);
    grouping = order.size();
    obstacle =
        table.bucket() != null && !open.isEmpty() && open.get(0).isBucket()
            ? "its time buckets would split the groups"
            : "GROUP BY must take its leading fields, so that each group is together";
    return met;
  }

  private boolean takeTogether(List<Expr> keys, boolean wholeLevels) {
    List<Expr> left = new ArrayList<>(keys);
    // In stored order, as far as that is possible.
    left.sort(
        Comparator.comparingInt(
            expr ->
                Math.floorMod(
                    Iterables.indexOf(levels, level -> level.expr().equals(expr)),
                    levels.size() + 1)));
    for (int taken = 0; taken >= 0 && !left.isEmpty(); ) {
      taken = Iterables.indexOf(left, expr -> take(expr, null, wholeLevels));
      if (taken >= 0) {
        left.remove(taken);
      }
    }
    return left.isEmpty();
  }

  /** Asks that records which tie so far come in this order. */
  boolean takeOrder(List<SortKey> keys) {
    return takeOrder(keys, /* wholeLevels= */ false);
  }

  private boolean takeOrder(List<SortKey> keys, boolean wholeLevels) {
    List<Expr> groups = request.groupKeys();
    for (SortKey key : keys) {
      boolean isOneGroup =
          groups != null
              && groups.stream().allMatch(each -> request.sources().determines(known, each));
      if (!isOneGroup && key.nullsFirst() && mayBeNull(key.expr())) {
        obstacle = "it keeps nulls last";
        return false;
      } else if (!isOneGroup && !take(key.expr(), key.direction(), wholeLevels)) {
        obstacle = obstacleTo(key.expr());
        return false;
      }
    }
    return true;
  }

  private boolean mayBeNull(Expr expr) {
    return !request.sources().determines(known, expr)
        && request.item().fieldOf(expr).filter(request.where()::excludesNulls).isEmpty();
  }

  private String obstacleTo(Expr expr) {
    if (levels.stream().noneMatch(level -> follows(expr, level.expr()))) {
      return "it is not sorted by " + spelling.describe(expr);
    } else if (levelFor(expr, false) != null) {
      return "ORDER BY is neither its stored order nor the mirror of that";
    }
    return open.isEmpty() || open.get(0).isBucket()
        ? "each time bucket is sorted on its own"
        : "it is sorted by "
            + spelling.describe(open.get(0).expr())
            + " before "
            + spelling.describe(expr);
  }

  /** Changes nothing unless it succeeds. With no {@code direction}, either will do. */
  private boolean take(Expr expr, @Nullable Direction direction, boolean wholeLevels) {
    if (request.sources().determines(known, expr)) {
      return true;
    } else if (isSteady(expr) && expr.positions().allMatch(request.item()::holds)) {
      Optional<Level> own =
          levels.stream()
              .filter(level -> direction == null && level.expr().equals(expr))
              .findFirst();
      place(
          expr,
          () -> own.map(this::directionOf).orElse(requireNonNullElse(direction, Direction.ASC)));
      return true;
    }
    Level level = levelFor(expr, wholeLevels);
    if (level == null || (direction != null && !turn(level, direction))) {
      return false;
    }
    open.subList(0, open.indexOf(level)).clear();
    if (level.expr().equals(expr)) {
      last = open.remove(0);
    }
    place(expr, () -> directionOf(level));
    open.removeIf(each -> isSteady(each.expr()));
    return true;
  }

  private @Nullable Level levelFor(Expr expr, boolean wholeLevels) {
    return open.stream()
        .limit(!open.isEmpty() && runsOn(open.get(0)) ? 2 : 1)
        .filter(level -> level.expr().equals(expr) || (!wholeLevels && follows(expr, level.expr())))
        .findFirst()
        .orElse(null);
  }

  /**
   * Returns whether a level is a bucket of the one after it, and so makes no difference to the
   * order.
   */
  private boolean runsOn(Level level) {
    int next = open.indexOf(level) + 1;
    return level.isBucket()
        && next < open.size()
        && level.expr().operands().contains(open.get(next).expr());
  }

  /** Returns whether {@code expr} never falls as {@code stored} rises. */
  private static boolean follows(Expr expr, Expr stored) {
    if (!(expr instanceof Expr.Call call
        && call.operator().isPeriod()
        && call.operands().get(0).equals(stored))) {
      return expr.equals(stored);
    }
    // In a few zones, the clocks have gone back across midnight.
    return call.operands().size() == 1
        || (call.operands().get(1) instanceof Expr.Constant zone
            && zone.value() instanceof String id
            && Operator.zone(id).getRules().getTransitions().stream()
                .noneMatch(
                    change ->
                        change
                            .getDateTimeAfter()
                            .toLocalDate()
                            .isBefore(change.getDateTimeBefore().minusNanos(1).toLocalDate())));
  }

  private boolean turn(Level level, Direction wanted) {
    boolean reversed = wanted != level.direction();
    return reversedByIsRow.computeIfAbsent(isRow(level), unused -> reversed) == reversed;
  }

  private boolean isRow(Level level) {
    return !level.isBucket() && level.depth() <= table.key().size();
  }

  private Direction directionOf(Level level) {
    return (level.direction() == Direction.ASC) == reversedByIsRow.getOrDefault(isRow(level), false)
        ? Direction.DESC
        : Direction.ASC;
  }

  private void place(Expr expr, Supplier<Direction> direction) {
    known.add(expr);
    order.add(() -> new SortKey(expr, direction.get()));
  }

  /** Leaves whatever still ties in stored order. */
  Arrangement finish() {
    for (Level level : levels) {
      boolean counts = !level.isBucket() || (open.contains(level) && !runsOn(level));
      if (counts && !request.sources().determines(known, level.expr())) {
        place(level.expr(), () -> directionOf(level));
      }
    }
    return new Arrangement(
        order.stream().map(Supplier::get).toList(),
        grouping,
        reversedByIsRow.getOrDefault(true, false)
            ? Arrangement.Rows.REVERSED
            : Arrangement.Rows.STORED,
        reversedByIsRow.getOrDefault(false, false),
        merges,
        endOfRow == null ? 0 : endOfRow.depth(),
        endOfRow != null && !isRow(endOfRow));
  }
}
