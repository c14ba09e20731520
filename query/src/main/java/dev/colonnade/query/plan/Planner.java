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
    FamilySchema named = scope.schemaOf(select.from());
    FamilySchema source = schema.familyOf(named.name());
    QueryShape shape = QueryShape.of(select, named);
    List<FamilySchema> layouts = new ArrayList<>(List.of(named));
    schema.viewsOf(named.name()).forEach(view -> layouts.add(view.schemaOver(named)));
    Plan plan = plan(shape, source, layouts);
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
                : shape.obstacleToViews().orElse(unserved.reason())),
        view);
  }

  /**
   * Returns the view of a family that would serve a SELECT from rows that it names, if any would.
   */
  public static Optional<ViewSchema> viewFor(Select select, FamilySchema family, Schema schema) {
    QueryShape shape = QueryShape.of(select, family);
    return Optional.ofNullable(ViewAdvice.viewFor(shape, family, schema))
        .filter(
            view ->
                shape.ranksOne()
                    ? rankOfOne(shape, family, List.of(view.schemaOver(family)))
                        instanceof Plan.RankOfOne
                    : new AccessPath(shape, view.schemaOver(family)).plan() instanceof Plan.Read);
  }

  /** Returns whether a SELECT on a family asks for the place of one record among others. */
  public static boolean ranksOne(Select select, FamilySchema family) {
    return QueryShape.of(select, family).ranksOne();
  }

  /** Returns how a view with this layout would answer a SELECT on its family, if it could. */
  public static Optional<Plan.Read> fit(Select select, FamilySchema family, FamilySchema view) {
    return new AccessPath(QueryShape.of(select, family), view).plan() instanceof Plan.Read read
        ? Optional.of(read)
        : Optional.empty();
  }

  /** The first of {@code layouts} is the one that the SELECT names. */
  private static Plan plan(QueryShape shape, FamilySchema source, List<FamilySchema> layouts) {
    FamilySchema named = layouts.get(0);
    Where where = shape.where();
    if (shape.ranksOne()) {
      return rankOfOne(shape, named, layouts);
    } else if (shape.ranks() && where.identifiesOne(source) && where.obstacleIn(named) != null) {
      return rankOfOne(shape, source, layouts);
    }
    Plan own = new AccessPath(shape, named).plan();
    if (own instanceof Plan.Read) {
      return own;
    }
    boolean perRow = shape.select().perRowLimit() != null;
    return layouts.stream()
        .skip(1)
        .map(view -> new AccessPath(shape, view).plan())
        .flatMap(plan -> plan instanceof Plan.Read read ? Stream.of(read) : Stream.empty())
        .min(
            Comparator.comparing(
                    (Plan.Read read) -> perRow && !AccessPath.hasRowsOf(read.layout(), named))
                .thenComparing(Plan.Read::scansRows))
        .map(Plan.class::cast)
        .orElse(own);
  }

  private static Plan rankOfOne(QueryShape shape, FamilySchema holder, List<FamilySchema> layouts) {
    Plan.Read lookup = new Plan.Read(holder, shape.where(), false, false, 0, 0, 0);
    // Among several rankings, the one of the record's own row is meant; or else the narrowest.
    return layouts.stream()
        .filter(shape::isWhollyIn)
        .flatMap(layout -> Stream.ofNullable(rankingIn(layout, shape)))
        .min(
            Comparator.comparing((Plan.Read read) -> !AccessPath.hasRowsOf(read.layout(), holder))
                .thenComparing(read -> -read.rankDepth())
                .thenComparing(read -> read.layout().name().name()))
        .<Plan>map(ranking -> new Plan.RankOfOne(lookup, ranking))
        .orElse(new Plan.Unserved("no row is sorted as its ORDER BY asks", null));
  }

  /** The name must start with the fields of ORDER BY, after any that WHERE fixes. */
  private static Plan.@Nullable Read rankingIn(FamilySchema layout, QueryShape shape) {
    List<Select.Ordering> wanted = shape.select().orderBy();
    List<KeyField> identity = layout.identity();
    int start = layout.key().size();
    while (start < identity.size()
        && shape.where().fixes(identity.get(start).name())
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
    return new Plan.Read(layout, shape.where(), false, reversed, 0, start, end);
  }
}
