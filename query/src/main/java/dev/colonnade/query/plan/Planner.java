package dev.colonnade.query.plan;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.physical.Site;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one function that plans a SELECT. It is pure: it reads no data, and no parameter's value. */
public final class Planner {
  private Planner() {}

  /**
   * Binds and plans a SELECT.
   *
   * @throws ScriptException if it makes no sense, whatever is stored
   */
  public static Plan plan(Select select, Scope scope) {
    return plan(BoundSelect.of(select, scope), scope.schema());
  }

  /** Plans a SELECT for a store in this process. */
  public static Plan plan(BoundSelect query, Schema schema) {
    return plan(query, schema, query.select().allowsFiltering());
  }

  /** As {@link #plan(BoundSelect, Schema)}, whatever the SELECT itself says of ALLOW FILTERING. */
  public static Plan plan(BoundSelect query, Schema schema, boolean filters) {
    Outcome outcome = best(query, optionsOf(schema, Site.EMBEDDED, filters));
    Obstacle obstacle = outcome.obstacle();
    return obstacle == null || (filters && !obstacle.isFinal())
        ? outcome.plan()
        : refusal(query, schema, obstacle);
  }

  /** Returns the plan, for a cluster, of a SELECT that has one for a store in this process. */
  public static Plan.Ready planFor(Site site, BoundSelect query, Schema schema) {
    return best(query, optionsOf(schema, site, query.select().allowsFiltering())).plan();
  }

  private record Outcome(Plan.Ready plan, Planning planning) {
    @Nullable Obstacle obstacle() {
      return planning.obstacle();
    }
  }

  private static Planning.Options optionsOf(Schema schema, Site site, boolean filters) {
    return new Planning.Options(
        item -> tablesOf(item, schema),
        item -> item.named().equals(item.family()) ? tablesOf(item, schema) : List.of(item.named()),
        site,
        filters,
        /* asWritten= */ false);
  }

  private static List<FamilySchema> tablesOf(FromItem item, Schema schema) {
    QualifiedName name = item.named().name();
    return Stream.concat(
            Stream.of(item.named()),
            schema.find(name).isEmpty() ? Stream.of() : schema.tablesOf(name).stream())
        .distinct()
        .toList();
  }

  private static Outcome best(BoundSelect query, Planning.Options options) {
    return new WindowRanks(options.tables())
        .rewrite(query.tree())
        .map(tree -> outcome(query, tree, options))
        .filter(lookingUp -> lookingUp.obstacle() == null)
        .orElseGet(() -> outcome(query, query.tree(), options));
  }

  private static Outcome outcome(BoundSelect query, Rel tree, Planning.Options options) {
    Planning planning = new Planning(query, options);
    Planned root =
        new TreePlanner(planning)
            .plan(
                tree, Need.of(Columns.in(query.outputs().stream().map(BoundSelect.Output::value))));
    return new Outcome(
        new Plan.Ready(query, root.node(), root.comesInOrder() ? root.order() : null), planning);
  }

  /**
   * Plans a SELECT in the order of its text, with one table's records in {@code tables}, and their
   * ranks in {@code rankings}.
   */
  private static Outcome trial(
      BoundSelect query,
      Schema schema,
      FromItem item,
      List<FamilySchema> tables,
      List<FamilySchema> rankings) {
    Planning.Options usual = optionsOf(schema, Site.EMBEDDED, /* filters= */ false);
    return outcome(
        query,
        query.tree(),
        new Planning.Options(
            each -> each.equals(item) ? tables : usual.tables().apply(each),
            each -> each.equals(item) ? rankings : usual.rankings().apply(each),
            Site.EMBEDDED,
            /* filters= */ false,
            /* asWritten= */ query.chain().isPresent()));
  }

  private static Plan.Unserved refusal(BoundSelect query, Schema schema, Obstacle obstacle) {
    Request request = obstacle.request();
    FromItem item =
        request != null ? request.item() : query.chain().map(LookupChain::from).orElse(null);
    String reason =
        (item == null
                ? "no stored order serves this SELECT: "
                : "'" + item.named().name().name() + "' does not serve this SELECT: ")
            + obstacle.reason();
    boolean mayRank = !obstacle.isFinal() || (item != null && item.named().equals(item.family()));
    ViewSchema view =
        request != null && mayRank ? viewFor(query, request, schema).orElse(null) : null;
    Optional<String> copying = view != null ? Optional.empty() : adviceOnBlindSource(query);
    if (obstacle.isFinal()) {
      return new Plan.Unserved(
          reason,
          item,
          view,
          null,
          view != null ? null : copying.orElse("write rank(view), with no ORDER BY"));
    }
    ComputedAdvice computed =
        query.select().allowsFiltering()
            ? null
            : ComputedAdvice.inPlaceOf(view, query, schema).orElse(null);
    return new Plan.Unserved(
        reason,
        item,
        computed == null ? view : null,
        computed,
        "add ALLOW FILTERING" + copying.map(copy -> "; or " + copy).orElse(""));
  }

  /**
   * Returns the view of its first table that would serve a SELECT which is a {@link LookupChain},
   * if any would.
   */
  public static Optional<ViewSchema> viewFor(BoundSelect query, Schema schema) {
    List<FamilySchema> family = List.of(query.from().family());
    return query
        .chain()
        .flatMap(
            chain ->
                viewFor(
                    query,
                    trial(query, schema, chain.from(), family, family).planning().firstRequest(),
                    schema));
  }

  private static Optional<ViewSchema> viewFor(BoundSelect query, Request request, Schema schema) {
    FromItem item = request.item();
    boolean ranksOne = ranksOne(query);
    return item.family().blindWrites()
        ? Optional.empty()
        : ViewAdvice.viewsFor(request, ranksOne, schema)
            .filter(
                view -> {
                  List<FamilySchema> sorted = List.of(view.schemaOver(item.family()));
                  return trial(
                              query,
                              schema,
                              item,
                              ranksOne ? List.of(item.family()) : sorted,
                              sorted)
                          .obstacle()
                      == null;
                })
            .findFirst();
  }

  /**
   * Returns what to do in place of making a view, if a SELECT reads a family that can have none.
   */
  public static Optional<String> adviceOnBlindSource(BoundSelect query) {
    return query
        .tree()
        .items()
        .map(FromItem::family)
        .filter(FamilySchema::blindWrites)
        .findFirst()
        .map(
            family ->
                "keep the records of '"
                    + family.name().name()
                    + "' in a family without blind_writes, which can have views");
  }

  /** Returns whether a SELECT asks for the place of one record among others. */
  public static boolean ranksOne(BoundSelect query) {
    return query
        .tree()
        .parts()
        .anyMatch(node -> node instanceof Rel.Rank rank && BareRanks.ranksOne(rank));
  }

  /**
   * Returns how a view with this layout would serve a SELECT that starts with its family, if it
   * could.
   */
  public static Optional<ReadNode> fit(BoundSelect query, FamilySchema view) {
    Outcome outcome =
        trial(
            query,
            Schema.empty(),
            query.from(),
            List.of(view),
            List.of(query.from().family(), view));
    return outcome
        .plan()
        .firstRead()
        .filter(read -> outcome.obstacle() == null && read.table().equals(view));
  }

  /** Returns whether a SELECT would have the same answer if FROM named this view of its family. */
  public static boolean answersAlikeFrom(BoundSelect query, FamilySchema view) {
    Select select = query.select();
    LookupChain chain = query.chain().filter(each -> each.sources().joins().isEmpty()).orElse(null);
    if (chain == null) {
      return false;
    }
    FromItem from = chain.from();
    FamilySchema named = from.named();
    boolean hasSameRows =
        Objects.equals(view.bucket(), named.bucket())
            && Set.copyOf(view.keyNames()).equals(Set.copyOf(named.keyNames()));
    return !ranksOne(query)
        && view.identityNames().stream().allMatch(new Where(from, chain.where())::excludesNulls)
        && named.identityNames().stream()
            .allMatch(
                field ->
                    view.identityNames().contains(field) || !from.family().field(field).nullable())
        && (select.limits().perRow() == null || hasSameRows)
        && (!select.orderBy().isEmpty() || (!query.hasBareRanks() && !select.limits().takeTies()));
  }
}
