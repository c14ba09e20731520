package dev.colonnade.query.plan;

import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one function that plans a SELECT. It is pure: it reads no data, and no parameter's value. */
public final class Planner {
  private Planner() {}

  /**
   * Plans a SELECT. The family that it names answers if it can, and else one of its views.
   *
   * @throws ScriptException if the SELECT makes no sense, whatever is stored
   */
  public static Plan plan(Select select, Scope scope) {
    Schema schema = scope.schema();
    FamilySchema named = scope.layoutOf(select.from());
    FamilySchema source = schema.familyOf(named.name());
    Demand demand = Demand.of(select, named);
    List<FamilySchema> layouts = new ArrayList<>(List.of(named));
    schema.viewsOf(named.name()).forEach(view -> layouts.add(view.layoutOver(named)));
    Plan plan = plan(demand, source, layouts);
    if (!(plan instanceof Plan.Unserved unserved)) {
      return plan;
    }
    ViewSchema view = viewFor(select, source, schema).orElse(null);

    return new Plan.Unserved(
        "'"
            + named.name().name()
            + "' does not serve this SELECT: "
            + (view != null
                ? unserved.reason()
                : demand.obstacleToViews().orElse(unserved.reason())),
        view);
  }

  /**
   * Returns the view of a family that would serve a SELECT from rows that it names, if any would.
   */
  public static Optional<ViewSchema> viewFor(Select select, FamilySchema family, Schema schema) {
    Demand demand = Demand.of(select, family);
    return Optional.ofNullable(ViewAdvice.viewFor(demand, family, schema))
        .filter(
            view ->
                demand.ranksOne()
                    ? rankOfOne(demand, family, List.of(view.layoutOver(family)))
                        instanceof Plan.RankOfOne
                    : new Fit(demand, view.layoutOver(family)).plan() instanceof Plan.Read);
  }

  /** Returns whether a SELECT on a family asks for the place of one record among others. */
  public static boolean ranksOne(Select select, FamilySchema family) {
    return Demand.of(select, family).ranksOne();
  }

  /** Returns how a view with this layout would answer a SELECT on its family, if it could. */
  public static Optional<Plan.Read> fit(Select select, FamilySchema family, FamilySchema view) {
    return new Fit(Demand.of(select, family), view).plan() instanceof Plan.Read read
        ? Optional.of(read)
        : Optional.empty();
  }

  /** The first of {@code layouts} is the one that the SELECT names. */
  private static Plan plan(Demand demand, FamilySchema source, List<FamilySchema> layouts) {
    FamilySchema named = layouts.get(0);
    Where where = demand.where();
    if (demand.ranksOne()) {
      return rankOfOne(demand, named, layouts);
    } else if (demand.ranks() && where.identifiesOne(source) && where.obstacleIn(named) != null) {
      return rankOfOne(demand, source, layouts);
    }
    Plan own = new Fit(demand, named).plan();
    if (own instanceof Plan.Read) {
      return own;
    }
    boolean perRow = demand.select().perRowLimit() != null;
    return layouts.stream()
        .skip(1)
        .map(view -> new Fit(demand, view).plan())
        .flatMap(plan -> plan instanceof Plan.Read read ? Stream.of(read) : Stream.empty())
        .min(
            Comparator.comparing((Plan.Read read) -> perRow && !Fit.hasRowsOf(read.layout(), named))
                .thenComparing(Plan.Read::scansRows))
        .map(Plan.class::cast)
        .orElse(own);
  }

  private static Plan rankOfOne(Demand demand, FamilySchema holder, List<FamilySchema> layouts) {
    Plan.Read lookup = new Plan.Read(holder, demand.where(), false, false, 0, 0, 0);
    // Among several rankings, the one of the record's own row is meant; or else the narrowest.
    return layouts.stream()
        .filter(demand::isWhollyIn)
        .flatMap(layout -> Stream.ofNullable(rankingIn(layout, demand)))
        .min(
            Comparator.comparing((Plan.Read read) -> !Fit.hasRowsOf(read.layout(), holder))
                .thenComparing(read -> -read.rankDepth())
                .thenComparing(read -> read.layout().name().name()))
        .<Plan>map(ranking -> new Plan.RankOfOne(lookup, ranking))
        .orElse(new Plan.Unserved("no row is sorted as its ORDER BY asks", null));
  }

  /** The name must start with the fields of ORDER BY, after any that WHERE fixes. */
  private static Plan.@Nullable Read rankingIn(FamilySchema layout, Demand demand) {
    List<Select.Ordering> wanted = demand.select().orderBy();
    List<KeyField> identity = layout.identity();
    int start = layout.key().size();
    while (start < identity.size()
        && demand.where().fixes(identity.get(start).name())
        && (wanted.isEmpty() || !identity.get(start).name().equals(wanted.get(0).field().name()))) {
      start++;
    }
    int end = start + Math.max(1, wanted.size());
    if (end > identity.size()) {
      return null;
    }
    boolean reversed =
        !wanted.isEmpty() && wanted.get(0).direction() != identity.get(start).direction();
    for (int i = 0; i < wanted.size(); i++) {
      KeyField stored = identity.get(start + i);
      if (!stored.name().equals(wanted.get(i).field().name())
          || reversed == (stored.direction() == wanted.get(i).direction())) {
        return null;
      }
    }
    return new Plan.Read(layout, demand.where(), false, reversed, 0, start, end);
  }
}
