package dev.colonnade.testkit.internal.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.colonnade.testkit.internal.sql.Attribute.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A random SELECT … FROM … WHERE … GROUP BY … HAVING. */
final class RandomBlock {
  private final Nest nest;
  private final Dice dice;
  private final RandomFrom from;
  private final RandomAggregates aggregates;
  private final List<Text> where = new ArrayList<>();
  private final List<Attribute> groups = new ArrayList<>();
  private final List<Text> having = new ArrayList<>();
  private final List<Text> outputs = new ArrayList<>();
  private final List<Attribute> fields = new ArrayList<>();
  private final boolean isGrouped;
  private final boolean isDistinct;

  /** What its outputs can be made of. */
  private final RandomValues values;

  private boolean isCorrelated;
  private boolean hasStar;
  private boolean hasWindowOfRows;

  /**
   * @param wanted the domains of its fields; if there are none, it chooses
   * @param isTotal whether it must aggregate all its records into one
   */
  RandomBlock(Nest nest, List<Domain> wanted, boolean isTotal) {
    this.nest = nest;
    this.dice = nest.dice();
    this.from = new RandomFrom(nest);
    TableExpression source = from.relation;
    List<Attribute> shared =
        source.fields().stream().filter(each -> !from.bare.contains(each)).toList();
    RandomValues records =
        new RandomValues(nest, shared, from.bare, source.size(), Form.SUBQUERY_IN_WHERE);
    this.aggregates = new RandomAggregates(records);
    filter(records);
    this.isGrouped = isTotal || (!source.fields().isEmpty() && dice.oneIn(4));
    this.values = (isGrouped ? group(records, isTotal) : records).in(Form.SUBQUERY_IN_SELECT);
    this.isDistinct = nest.draws(Form.DISTINCT, 7);
    if (wanted.isEmpty() && !isGrouped && !from.sources.isEmpty() && dice.oneIn(6)) {
      star();
    } else {
      (wanted.isEmpty() ? dice.several(1, 4, () -> RandomValues.domain(dice)) : wanted)
          .forEach(this::output);
    }
  }

  private void filter(RandomValues records) {
    where.addAll(from.conditions);
    if (!records.fields().isEmpty() && !dice.oneIn(4)) {
      Attribute field =
          dice.oneIn(2) ? from.relation.identity().get(0) : dice.pick(records.fields());
      Optional<Attribute> outer = nest.outerField(field::comparesWith);
      outer.ifPresent(other -> where.add(RandomValues.link(field, other, nest)));
      isCorrelated = outer.isPresent();
    }
    if (dice.oneIn(2)) {
      where.add(records.condition(dice.between(0, 2)));
    }
    Collections.shuffle(where, dice.random());
  }

  private RandomValues group(RandomValues records, boolean isTotal) {
    groups.addAll(isTotal ? List.of() : dice.some(dice.between(0, 2), records.fields()));
    List<Attribute> shared = groups.stream().filter(records.shared()::contains).toList();
    if (!isTotal && dice.oneIn(5)) {
      records.fields().stream()
          .filter(each -> each.domain() == Domain.INTEGER)
          .findFirst()
          .ifPresent(
              each -> groups.add(Attribute.of(Text.form("(%s %% 2)", each.text()), each.domain())));
    }
    if (nest.depth() > 0 && !groups.isEmpty()) {
      nest.note(Form.NESTED_GROUP_BY);
    }
    List<Attribute> own = new ArrayList<>(groups);
    own.removeAll(shared);
    Domain domain = RandomValues.domain(dice);
    own.add(Attribute.of(aggregates.aggregate(domain), domain));
    RandomValues results = new RandomValues(nest, shared, own, size(), Form.SUBQUERY_IN_HAVING);
    if (dice.oneIn(groups.isEmpty() ? 8 : 3)) {
      having.add(results.condition(1));
    }
    return results;
  }

  private int size() {
    return !isGrouped
        ? from.relation.size()
        : groups.isEmpty() ? 1 : Math.min(from.relation.size(), 6 * groups.size());
  }

  private void output(Domain domain) {
    Text value;
    if (isGrouped
        && outputs.isEmpty()
        && isCorrelated
        && domain.isNumeric()
        && nest.draws(Form.CORRELATED_COUNT, 3)) {
      value = Text.of("count(*)");
    } else if (isGrouped && (dice.oneIn(2) || (groups.isEmpty() && outputs.isEmpty()))) {
      value = aggregates.aggregate(domain);
    } else if (!nest.isInView() && !values.fields().isEmpty() && nest.draws(Form.WINDOW, 9)) {
      value = window(domain);
    } else {
      value = values.value(domain, 2);
    }
    Attribute field = new Attribute(nest.name("c"), domain, true);
    fields.add(field);
    outputs.add(Text.form("%s" + nest.as() + field.name(), value));
  }

  /** Two functions of the order of rows could pair their values either way among equal records. */
  private Text window(Domain domain) {
    if (nest.depth() > 0) {
      nest.note(Form.NESTED_WINDOW);
    }
    RandomAggregates windows = new RandomAggregates(values);
    if (hasWindowOfRows || dice.oneIn(3)) {
      return windows.windowOfPeers(domain);
    }
    hasWindowOfRows = true;
    return windows.windowOfRows(domain, isGrouped ? groups : from.relation.identity());
  }

  /** SQLite is given the fields one by one. Only the statement's own results may repeat a name. */
  private void star() {
    hasStar = true;
    String alias = dice.pick(List.copyOf(from.sources.keySet()));
    boolean isAll =
        from.hasPlainStar()
            && ((nest.depth() == 0 && !nest.isInView()) || from.sources.size() == 1)
            && dice.oneIn(2);
    nest.note(isAll ? Form.STAR : Form.QUALIFIED_STAR);
    List<Text> shown = new ArrayList<>();
    for (Attribute each :
        isAll ? from.relation.fields() : requireNonNull(from.sources.get(alias))) {
      String name = each.name().substring(each.name().indexOf('.') + 1);
      fields.add(new Attribute(name, each.domain(), true));
      shown.add(Text.form("%s AS " + name, each.text()));
    }
    outputs.add(new Text(isAll ? "*" : alias + ".*", Text.join("", ", ", shown).sqlite()));
  }

  /** Returns something to sort by that is not among the outputs, if it can have such a thing. */
  Optional<Attribute> hiddenKey() {
    if (isDistinct || hasStar || from.relation.fields().isEmpty()) {
      return Optional.empty();
    }
    Domain domain = RandomValues.domain(dice);
    return Optional.of(
        nest.nests(2)
            ? Attribute.of(values.in(Form.SUBQUERY_IN_ORDER_BY).scalar(domain), domain)
            : dice.pick(values.fields()));
  }

  /** Returns it, with the {@code hidden} fields as last outputs for SQLite alone. */
  TableExpression relation(List<Attribute> hidden) {
    Text text =
        Text.form(
            "%s%s%s%s%s%s",
            Text.join(isDistinct ? "SELECT DISTINCT " : "SELECT ", ", ", outputs),
            new Text("", Text.join(", ", ", ", Lists.transform(hidden, Attribute::text)).sqlite()),
            from.relation.fields().isEmpty()
                ? Text.NONE
                : Text.form(" FROM %s", from.relation.text()),
            Text.join(" WHERE ", " AND ", where),
            Text.join(" GROUP BY ", ", ", Lists.transform(groups, Attribute::text)),
            Text.join(" HAVING ", "", having));
    return new TableExpression(text, fields, fields, size());
  }
}
