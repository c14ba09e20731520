package dev.colonnade.modeler.bound;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How many entries of a view are computed again when one record is written, of a family or of
 * another view. It is the average, as far as EXPECT tells.
 *
 * @param entries NaN if too little is known
 * @param children the source that has one record for each of those, if they can be several
 */
public record FanOut(
    QualifiedName source, QualifiedName view, double entries, @Nullable QualifiedName children) {
  /** A write that changes this many entries holds up the others noticeably. */
  public static final long LARGE = 10_000;

  /** Returns the fan-out from each thing that a view reads. */
  public static List<FanOut> into(ViewSchema view, BoundModel model) {
    if (view.computation() == null) {
      return List.of(new FanOut(view.family(), view.name(), 1, null));
    }
    LookupChain query =
        BoundSelect.of(ScriptParser.selectOf(view), new Scope(model.schema(), null))
            .chain()
            .orElseThrow();
    Map<QualifiedName, FanOut> all = new LinkedHashMap<>();
    for (int i = 0; i < query.sources().items().size(); i++) {
      QualifiedName source = query.sources().items().get(i).named().name();
      boolean isOne = i == 0 || namesOwnParent(query, i);
      FanOut one =
          new FanOut(
              source,
              view.name(),
              isOne ? 1 : childrenOf(query, i, model::factsOf),
              isOne ? null : query.from().named().name());
      all.merge(source, one, FanOut::plus);
    }
    return List.copyOf(all.values());
  }

  /** Returns whether no two records of the first source can name one record of a joined one. */
  private static boolean namesOwnParent(LookupChain query, int item) {
    FromItem from = query.from();
    return query
        .sources()
        .joins()
        .get(item - 1)
        .identity()
        .containsAll(from.columns(from.family().identityNames()));
  }

  /** Returns how many records of a SELECT's first source join one of another, or NaN. */
  public static double childrenOf(
      LookupChain query, int item, Function<QualifiedName, Facts> factsOf) {
    FamilySchema child = query.from().family();
    FamilySchema parent = query.sources().items().get(item).family();
    Facts ofChild = factsOf.apply(child.name());
    List<Expr> reference = query.sources().joins().get(item - 1).identity();
    List<Name> own =
        reference.stream().flatMap(each -> query.from().fieldOf(each).stream()).toList();
    double named =
        own.size() == reference.size() ? RowEstimate.totalValues(own, child, ofChild) : Double.NaN;
    double parents =
        Double.isNaN(named)
            ? RowEstimate.expectedRecords(parent, factsOf.apply(parent.name()))
            : named;
    double average = RowEstimate.expectedRecords(child, ofChild) / parents;
    if (Double.isNaN(average)
        && own.size() == reference.size()
        && child.identityNames().containsAll(own)) {
      // However many parents there are, each has every combination of the rest.
      return RowEstimate.totalValues(
          child.identityNames().stream().filter(field -> !own.contains(field)).toList(),
          child,
          ofChild);
    }
    return Math.max(1, average);
  }

  /** Returns the fan-out from a family to each view that rests on it, through any others. */
  public static List<FanOut> from(QualifiedName family, BoundModel model) {
    Map<QualifiedName, FanOut> reached =
        new LinkedHashMap<>(Map.of(family, new FanOut(family, family, 1, null)));
    for (FanOut step : model.fanOuts()) {
      FanOut before = reached.get(step.source());
      if (before != null) {
        FanOut through =
            new FanOut(
                family,
                step.view(),
                before.entries * step.entries,
                step.children != null ? step.children : before.children);
        reached.merge(step.view(), through, FanOut::plus);
      }
    }
    return reached.values().stream().skip(1).toList();
  }

  private FanOut plus(FanOut other) {
    return new FanOut(
        source, view, entries + other.entries, children != null ? children : other.children);
  }

  /** Returns the number in a few words. */
  public String amount() {
    return children == null
        ? Wording.number(Math.round(entries))
        : Double.isNaN(entries)
            ? "1 per " + children.name()
            : "about " + Wording.number(Math.round(entries));
  }

  /** Returns it as it follows "a write changes". */
  public String describe() {
    String of = " of " + view.name();
    if (children == null) {
      return (entries == 1 ? "1 entry" : amount() + " entries") + of;
    }
    return Double.isNaN(entries)
        ? "an entry" + of + " for each " + nounFor(children) + " that refers to it"
        : (Math.round(entries) == 1 ? "about 1 entry" : amount() + " entries")
            + of
            + ", one for each "
            + nounFor(children)
            + " that refers to it";
  }

  /** Returns what to call one record of a family, whose name may be a plural. */
  public static String nounFor(QualifiedName family) {
    return (family.name().folded().endsWith("s") ? "record of " : "") + family.name();
  }
}
