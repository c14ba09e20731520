package dev.colonnade.query.plan;

import dev.colonnade.ddl.Printer;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import org.jspecify.annotations.Nullable;

/** How a SELECT is answered, or why it cannot be. */
public sealed interface Plan {
  /**
   * The answer is a slice of a family or a view.
   *
   * @param groupDepth the records of a group share this many leading fields
   * @param rankDepth the records of one ranking share this many
   * @param tieDepth records tie if they share this many
   */
  record Read(
      FamilySchema layout,
      Where where,
      boolean rowsReversed,
      boolean namesReversed,
      int groupDepth,
      int rankDepth,
      int tieDepth)
      implements Plan {

    /** Returns the order in which it ranks the records of the family or view that it reads. */
    public Ranking rankingOn(Layout stored) {
      return new Ranking(stored, rankDepth, tieDepth, namesReversed);
    }

    /** Returns whether the rows have to be looked for, because WHERE does not name them. */
    public boolean scansRows() {
      return where.listedPrefix(layout) < layout.key().size();
    }
  }

  /** The answer is one record, which {@code lookup} finds, with its place in {@code ranking}. */
  record RankOfOne(Read lookup, Read ranking) implements Plan {}

  /**
   * Nothing is stored in an order that answers.
   *
   * @param view the view that would, or null if none could
   */
  record Unserved(String reason, @Nullable ViewSchema view) implements Plan {
    /** Returns what to do about it, for someone who has {@code selected} in use. */
    public String advice(Name selected) {
      return view == null
          ? "a read is one slice: = or IN on some fields, then a range or an order on the next"
          : "this view would serve it:\n" + Printer.print(view, selected);
    }
  }
}
