package dev.colonnade.modeler.design;

import dev.colonnade.ddl.tree.Select;
import dev.colonnade.modeler.bound.Query;
import java.util.List;
import java.util.function.Function;

/** One way to serve a query. Each is equal only to itself. */
final class Way {
  /** When the query is to say ALLOW FILTERING, if it needs to. */
  enum Filtering {
    NEVER,
    /** If EXPECT shows that it reads few records. */
    OF_FEW,
    /** Its author has allowed it. */
    ALWAYS
  }

  final Query query;

  /** As it follows "is served by". */
  final String phrase;

  final List<Requirement> needs;
  final Filtering filtering;

  /** Gives the query's SELECT from those that read what it needs, one for each. */
  final Function<List<Select>, Select> select;

  Way(
      Query query,
      String phrase,
      List<? extends Requirement> needs,
      Filtering filtering,
      Function<List<Select>, Select> select) {
    this.query = query;
    this.phrase = phrase;
    this.needs = List.copyOf(needs);
    this.filtering = filtering;
    this.select = select;
  }
}
