package dev.colonnade.testkit.internal.sql;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A place in a statement where a query is being drawn.
 *
 * @param named what a WITH has defined here
 * @param depth 0 for the statement's own query
 * @param outer the fields of each query that it may refer to, the nearest first
 * @param repeats a guess at how often SQLite will run it
 */
record Nest(
    Draft draft, List<TableExpression> named, int depth, List<List<Attribute>> outer, int repeats) {
  private static final int DEEPEST = 3;

  /** Joins stop growing when SQLite would have to make about so many records. */
  private static final int MOST_WORK = 250;

  /** What all the places of one statement share. */
  static final class Draft {
    private final Dice dice;
    private final List<TableExpression> families;
    private final boolean isView;
    private final Set<Form> forms = EnumSet.of(Form.EVERYDAY);
    private final Set<TableExpression> used = new HashSet<>();
    private int names;
    private int subqueriesLeft;

    private Draft(Dice dice, List<TableExpression> families, boolean isView) {
      this.isView = isView;
      this.dice = dice;
      this.families = families;
      this.subqueriesLeft = dice.between(0, 6);
    }
  }

  static Nest top(List<TableExpression> families, Dice dice) {
    return new Nest(new Draft(dice, families, /* isView= */ false), List.of(), 0, List.of(), 1);
  }

  /** Returns the place of a view's SELECT, which may read some earlier views. */
  static Nest ofView(List<TableExpression> families, List<TableExpression> views, Dice dice) {
    return new Nest(new Draft(dice, families, /* isView= */ true), views, 0, List.of(), 1);
  }

  /** Returns whether nothing may depend on an order, as windows and LIMIT do. */
  boolean isInView() {
    return draft.isView;
  }

  Dice dice() {
    return draft.dice;
  }

  Set<Form> forms() {
    return draft.forms;
  }

  void note(Form form) {
    draft.forms.add(form);
  }

  /** Decides whether to use a form here, and notes it if so. */
  boolean draws(Form form, int oneIn) {
    boolean isDrawn = dice().oneIn(oneIn);
    if (isDrawn) {
      note(form);
    }
    return isDrawn;
  }

  /** Decides whether to put a subquery here. Nested ones are favoured, or they would be rare. */
  boolean nests(int oneIn) {
    return depth < DEEPEST
        && draft.subqueriesLeft > 0
        && dice().oneIn(depth == 0 ? oneIn : Math.max(2, oneIn - 1));
  }

  boolean hasRoomFor(int size) {
    return size * repeats <= MOST_WORK;
  }

  /** Returns a name that the statement has nowhere else. */
  String name(String prefix) {
    return prefix + ++draft.names;
  }

  /** Returns what goes between a thing and its alias. */
  String as() {
    return draws(Form.BARE_ALIAS, 4) ? " " : " AS ";
  }

  TableExpression family() {
    return dice().pick(draft.families);
  }

  /** Returns a family, or something that a WITH has defined. */
  TableExpression table() {
    if (named.isEmpty() || dice().oneIn(3)) {
      return family();
    }
    TableExpression table = dice().pick(named);
    note(draft.used.add(table) ? Form.WITH : Form.WITH_USED_TWICE);
    return table;
  }

  Nest with(TableExpression table) {
    return new Nest(
        draft, Stream.concat(named.stream(), Stream.of(table)).toList(), depth, outer, repeats);
  }

  /** Returns the place of a subquery that runs for each of {@code size} records with the fields. */
  Nest inside(List<Attribute> fields, int size) {
    draft.subqueriesLeft--;
    if (depth + 1 == DEEPEST) {
      note(Form.THREE_DEEP);
    }
    return new Nest(
        draft,
        named,
        depth + 1,
        Stream.concat(Stream.of(fields), outer.stream()).toList(),
        repeats * size);
  }

  /** Returns a field of an outer query that suits, if there is one. */
  Optional<Attribute> outerField(Predicate<Attribute> suits) {
    List<List<Attribute>> levels =
        outer.stream()
            .map(fields -> fields.stream().filter(suits).toList())
            .filter(fields -> !fields.isEmpty())
            .toList();
    if (levels.isEmpty()) {
      return Optional.empty();
    }
    int level = dice().between(0, levels.size() - 1);
    note(level == 0 ? Form.CORRELATED : Form.CORRELATED_TWO_UP);
    return Optional.of(dice().pick(levels.get(level)));
  }
}
