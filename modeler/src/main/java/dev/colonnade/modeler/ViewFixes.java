package dev.colonnade.modeler;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Buckets;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.cost.Statistics;
import dev.colonnade.query.plan.ComputedAdvice;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.Set;

/** Proposes the views that would serve queries, so that all the proposals can be taken together. */
final class ViewFixes {
  private final BoundModel model;
  private final Statistics statistics;

  /** The model's schema, with the views that have been proposed. */
  private Schema proposed;

  ViewFixes(BoundModel model, Statistics statistics) {
    this.statistics = statistics;
    this.model = model;
    this.proposed = model.schema();
  }

  /** Returns the advice for a query on a family or view. */
  Advice serving(Query query) {
    BoundSelect select = BoundSelect.of(query.select(), new Scope(model.schema(), null));
    if (select.chain().isEmpty()) {
      return servingTree(select, query.from().keyspace());
    }
    FamilySchema family = proposed.familyOf(query.from());
    ViewSchema view =
        proposed.viewsOf(family.name()).stream()
            .filter(each -> !each.name().equals(query.from()) && serves(each, select, family))
            .findFirst()
            .or(() -> Planner.viewFor(select, proposed).map(own -> bounded(own, select, family)))
            .orElse(null);
    if (view == null) {
      return ComputedAdvice.of(select, proposed)
          .map(advice -> Advice.ofFix(propose(advice, query.from().keyspace())))
          .orElse(
              Advice.ofHelp(
                  Planner.adviceOnBlindSource(select)
                      .orElse(
                          "no order serves it: a read is = or IN on some fields, then a range or an"
                              + " order on the next")));
    }
    boolean canBeNamed = Planner.answersAlikeFrom(select, view.schemaOver(family));
    String name = Printer.print(view.name().name());
    if (model.schema().find(view.name()).isPresent()) {
      return Advice.ofHelp(canBeNamed ? "read it FROM " + name : "the query stays as it is");
    }
    String reading = canBeNamed ? "-- Read it FROM " + name + "." : "-- The query stays as it is.";
    proposed = proposed.with(view);
    String caveat =
        isOversized(view, family)
            ? "\n-- Its rows would be too large: test one more field with =, to part them."
            : "";
    return Advice.ofFix(Fixes.inOurLanguage(view) + "\n" + reading + caveat);
  }

  /**
   * For a SELECT with a subquery or a join of one to many, the planner says which table lacks an
   * order. If none would do, a view can keep the results.
   */
  private Advice servingTree(BoundSelect select, Name keyspace) {
    if (!(Planner.plan(select, proposed, /* filters= */ false) instanceof Plan.Unserved unserved)) {
      if (!(Planner.plan(select, model.schema(), /* filters= */ false) instanceof Plan.Ready)) {
        return Advice.ofHelp("a view that is proposed for an earlier query serves it too");
      }
      return ComputedAdvice.of(select, proposed)
          .filter(ComputedAdvice::isKeyed)
          .map(advice -> Advice.ofFix(propose(advice, keyspace)))
          .orElse(
              Advice.ofHelp("give = or IN for the whole row key of the table that it starts with"));
    }
    ComputedAdvice computed =
        ComputedAdvice.inPlaceOf(unserved.view(), select, proposed).orElse(null);
    if (computed != null) {
      return Advice.ofFix(propose(computed, keyspace));
    } else if (unserved.view() == null) {
      return Advice.ofHelp(
          "no order serves it: each table must be read by = or IN on some fields, then a range or"
              + " an order on the next");
    }
    proposed = proposed.with(unserved.view());
    return Advice.ofFix(Fixes.inOurLanguage(unserved.view()) + "\n-- The query stays as it is.");
  }

  private String propose(ComputedAdvice advice, Name keyspace) {
    advice.views().forEach(view -> proposed = proposed.with(view));
    return advice.creation(keyspace)
        + "-- Read it so: "
        + Wording.visible(Printer.print(advice.reading().within(keyspace)));
  }

  private static boolean serves(ViewSchema view, BoundSelect select, FamilySchema family) {
    return Planner.fit(select, view.schemaOver(family))
        .filter(read -> !read.slice().scansRows())
        .isPresent();
  }

  private ViewSchema bounded(ViewSchema view, BoundSelect select, FamilySchema family) {
    ViewSchema whole = view.withBucket(null);
    return Buckets.widestFitting(
            whole.schemaOver(family), family, statistics.factsOf(family.name()))
        .map(view::withBucket)
        .filter(bucketed -> isOversized(whole, family) && serves(bucketed, select, family))
        .orElse(view);
  }

  private boolean isOversized(ViewSchema view, FamilySchema family) {
    return RowEstimate.of(
            view.schemaOver(family), family, statistics.factsOf(family.name()), Set.of())
        .isOversized();
  }
}
