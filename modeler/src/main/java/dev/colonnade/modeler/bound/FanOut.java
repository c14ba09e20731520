package dev.colonnade.modeler.bound;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How many entries of a view are computed again when one record is written, of a family or of
 * another view. It is the average, as far as EXPECT tells.
 *
 * @param entries NaN if too little is known
 * @param factors what makes them several; none if their number is exact
 */
public record FanOut(
    QualifiedName source, QualifiedName view, double entries, List<Factor> factors) {
  /**
   * Something for each of which a write changes an entry.
   *
   * @param name the table or collection that has them
   * @param phrase as it follows "for each"
   * @param isReference whether they are records that name the one that is written
   */
  public record Factor(String name, String phrase, boolean isReference) {}

  /** A write that changes this many entries holds up the others noticeably. */
  public static final long LARGE = 10_000;

  /** Returns the fan-out from each thing that a view reads. */
  public static List<FanOut> into(ViewSchema view, BoundModel model) {
    if (view.computation() == null) {
      return List.of(new FanOut(view.family(), view.name(), 1, List.of()));
    }
    BoundSelect query =
        BoundSelect.of(ScriptParser.selectOf(view), new Scope(model.schema(), null));
    Matches matches = new Matches(query.tree(), model::factsOf);
    Map<QualifiedName, FanOut> all = new LinkedHashMap<>();
    for (FromItem item : query.tree().items().toList()) {
      QualifiedName source = item.named().name();
      List<Factor> factors =
          matches
              .referrerOf(item)
              .map(child -> List.of(recordsOf(child, "refers to it", /* isReference= */ true)))
              .orElseGet(
                  () ->
                      new Reach(query.tree(), item)
                          .fans().stream().map(fan -> factorOf(fan.operand(), query)).toList());
      all.merge(source, new FanOut(source, view.name(), matches.of(item), factors), FanOut::plus);
    }
    return List.copyOf(all.values());
  }

  private static Factor factorOf(Rel operand, BoundSelect query) {
    if (operand instanceof Rel.Scan scan) {
      return recordsOf(scan.item(), "it joins", /* isReference= */ false);
    } else if (operand instanceof Rel.Unnest elements) {
      String collection = Printer.print(query.spelling().of(elements.collection()));
      return new Factor("element", "element of " + collection, /* isReference= */ false);
    }
    return new Factor("match", "result of a subquery that it joins", /* isReference= */ false);
  }

  private static Factor recordsOf(FromItem table, String relation, boolean isReference) {
    QualifiedName name = table.named().name();
    return new Factor(name.name().toString(), nounFor(name) + " that " + relation, isReference);
  }

  /** Returns the fan-out from a family to each view that rests on it, through any others. */
  public static List<FanOut> from(QualifiedName family, BoundModel model) {
    Map<QualifiedName, FanOut> reached =
        new LinkedHashMap<>(Map.of(family, new FanOut(family, family, 1, List.of())));
    for (FanOut step : model.fanOuts()) {
      FanOut before = reached.get(step.source());
      if (before != null) {
        FanOut through =
            new FanOut(family, step.view(), before.entries * step.entries, step.after(before));
        reached.merge(step.view(), through, FanOut::plus);
      }
    }
    return reached.values().stream().skip(1).toList();
  }

  /** What refers to a record that refers to another is said to refer to that one too. */
  private List<Factor> after(FanOut before) {
    return isByReference() && before.isByReference() && !factors.isEmpty()
        ? factors
        : ImmutableList.copyOf(Iterables.concat(before.factors, factors));
  }

  private FanOut plus(FanOut other) {
    return new FanOut(
        source,
        view,
        entries + other.entries,
        Stream.concat(factors.stream(), other.factors.stream()).distinct().toList());
  }

  /** Returns whether it is only because records refer to the source that there are several. */
  public boolean isByReference() {
    return factors.stream().allMatch(Factor::isReference);
  }

  /** Returns the number in a few words. */
  public String amount() {
    if (Double.isNaN(entries)) {
      return factors.size() == 1 ? "1 per " + factors.get(0).name() : "unknown";
    }
    return (factors.isEmpty() ? "" : "about ") + Wording.number(Math.round(entries));
  }

  /** Returns it as it follows "a write changes". */
  public String describe() {
    String of = " of " + view.name();
    String each = factors.size() == 1 ? " for each " + factors.get(0).phrase() : "";
    if (Double.isNaN(entries)) {
      return (each.isEmpty() ? "an unknown number of entries" : "an entry") + of + each;
    }
    return amount()
        + (Math.round(entries) == 1 ? " entry" : " entries")
        + of
        + (each.isEmpty() ? "" : ", one" + each);
  }

  /** Returns what to call one record of a family, whose name may be a plural. */
  public static String nounFor(QualifiedName family) {
    return (family.name().folded().endsWith("s") ? "record of " : "") + family.name();
  }
}
