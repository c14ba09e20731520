package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.modeler.bound.Join;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a query on an entity into plain SQL, on families that are named after the entities. It joins
 * just those whose fields it uses: by JOIN, or by LEFT JOIN where a reference may be null.
 */
final class EntityQueryRewriter {
  private final Select select;
  private final BoundModel model;
  private final Join join;
  private final Join.Occurrence root;
  private final BiFunction<Entity, Entity.Link, ChildTotals> totalsOf;
  private final Map<Join.Occurrence, Name> aliases = new LinkedHashMap<>();
  private final Map<Name, ChildTotals> totals = new LinkedHashMap<>();
  private From source;

  /** How many of the joined families have a field of each name, once USING has merged some. */
  private final Multiset<Name> shown = HashMultiset.create();

  private EntityQueryRewriter(
      Query query, BoundModel model, BiFunction<Entity, Entity.Link, ChildTotals> totalsOf) {
    this.model = model;
    this.join = model.joinOf(query.from());
    this.root = join.occurrences().get(0);
    this.select = query.select().withStarAs(root.entity().shape().fieldNames());
    this.totalsOf = totalsOf;
    this.source = requireNonNull(select.source());
  }

  /**
   * A query that has a JOIN or an alias is plain SQL already. {@code totalsOf} gives the totals of
   * a child, by one of its references.
   *
   * @throws ScriptException if a name means nothing, or several things
   */
  static Select of(
      Query query, BoundModel model, BiFunction<Entity, Entity.Link, ChildTotals> totalsOf) {
    Select select = query.select();
    if (!select.readsOneTable()) {
      return select;
    } else if (select.alias() != null) {
      return select.withStarAs(
          model.joinOf(query.from()).occurrences().get(0).entity().shape().fieldNames());
    }
    return new EntityQueryRewriter(query, model, totalsOf).flatten();
  }

  private Select flatten() {
    Select withTotals =
        select
            .withSelectors(select.selectors().stream().map(this::keepingHeading).toList())
            .withExpressions(each -> each.replacing(this::totalFor));
    Set<Identifier> mentions = Sets.newIdentityHashSet();
    Stream.concat(
            withTotals.selectors().stream().map(Select.Selector::value),
            withTotals.where().stream())
        .flatMap(Expression::fields)
        .forEach(mentions::add);
    withTotals
        .expressions()
        .flatMap(Expression::fields)
        .filter(field -> field.qualifier() != null || !select.aliases().contains(field.name()))
        .forEach(mentions::add);
    mentions.removeIf(field -> totals.containsKey(field.qualifier()));

    Set<Join.Occurrence> needed = new HashSet<>(Set.of(root));
    withTotals
        .expressions()
        .flatMap(Expression::fields)
        .filter(mentions::contains)
        .forEach(field -> need(join.resolve(field).owner(), needed));
    join.occurrences().stream().filter(needed::contains).forEach(this::add);
    totals.forEach(this::add);
    return withTotals
        .withExpressions(
            each ->
                each.withFields(
                    field ->
                        mentions.contains(field)
                            ? nameOf(join.resolve(field), field.place())
                            : field))
        .withSource(source);
  }

  private Select.Selector keepingHeading(Select.Selector selector) {
    Expression value = selector.value();
    return selector.alias() == null && value.parts().anyMatch(part -> childIn(part) != null)
        ? new Select.Selector(
            value, new Identifier(Name.abridged(Printer.print(value)), value.place()))
        : selector;
  }

  /** Returns the entity that an aggregate is over, if that is one which refers to the query's. */
  private @Nullable Entity childIn(Expression part) {
    Name qualifier =
        part.isAggregate()
            ? part.fields().findFirst().map(Identifier::qualifier).orElse(null)
            : null;
    return qualifier == null || join.knows(qualifier)
        ? null
        : model.entities().stream()
            .filter(each -> each.name().name().equals(qualifier) && !linksOf(each).isEmpty())
            .findFirst()
            .orElse(null);
  }

  private List<Entity.Link> linksOf(Entity child) {
    return child.links().stream()
        .filter(link -> link.target().equals(root.entity().name()))
        .toList();
  }

  private @Nullable Expression totalFor(Expression part) {
    Entity child = childIn(part);
    if (child == null) {
      return null;
    }
    Name name = child.name().name();
    List<Entity.Link> links = linksOf(child);
    if (links.size() > 1 || !child.shape().fieldNames().containsAll(links.get(0).fields())) {
      throw part.place()
          .error(
              "'"
                  + name
                  + "' does not refer to '"
                  + select.from().name()
                  + "' in just one way, by fields of its own",
              "ask FROM " + Printer.print(name) + ", and GROUP BY the reference that you mean");
    }
    part.fields()
        .filter(field -> !name.equals(field.qualifier()))
        .findFirst()
        .ifPresent(
            field -> {
              throw field
                  .place()
                  .error(
                      "an aggregate over '" + name + "' takes only fields of that",
                      "write " + Printer.print(name) + "." + Printer.print(field.name()));
            });
    Name wanted =
        select.selectors().stream()
            .filter(
                each ->
                    each.alias() != null && Printer.print(each.value()).equals(Printer.print(part)))
            .map(each -> requireNonNull(each.alias()).name())
            .findFirst()
            .orElse(null);
    return totals
        .computeIfAbsent(name, unused -> totalsOf.apply(child, links.get(0)))
        .valueOf((Expression.Invocation) part, wanted, name);
  }

  private static void need(Join.Occurrence occurrence, Set<Join.Occurrence> needed) {
    if (needed.add(occurrence)) {
      occurrence.via().forEach(reference -> need(reference.owner(), needed));
    }
  }

  private void add(Join.Occurrence occurrence) {
    FamilySchema shape = occurrence.entity().shape();
    Name alias =
        Name.firstFree(
            occurrence.alias().toString(),
            each -> !aliases.containsValue(each) && !totals.containsKey(each));
    aliases.put(occurrence, alias);
    if (occurrence != root) {
      addJoin(occurrence.isOptional(), shape.name(), alias, shape.keyNames(), occurrence.via());
    } else {
      shown.addAll(shape.keyNames());
    }
    shape.format().fields().forEach(field -> shown.add(field.name()));
  }

  private void add(Name alias, ChildTotals child) {
    List<Join.Attribute> key = join.attributes().subList(0, child.link.fields().size());
    addJoin(/* outer= */ true, child.name, alias, child.link.fields(), key);
  }

  private void addJoin(
      boolean outer,
      QualifiedName table,
      Name alias,
      List<Name> key,
      List<Join.Attribute> reference) {
    Place place = select.from().place();
    boolean merges =
        key.equals(Lists.transform(reference, Join.Attribute::declaredName))
            && key.stream().allMatch(field -> shown.count(field) == 1);
    List<Expression> on = new ArrayList<>();
    for (int i = 0; i < key.size() && !merges; i++) {
      Join.Attribute given = reference.get(i);
      on.add(
          Syntax.EQUAL.of(
              place,
              new Expression.FieldValue(new Identifier(alias, key.get(i), place)),
              new Expression.FieldValue(
                  new Identifier(aliases.get(given.owner()), given.declaredName(), place))));
      shown.add(key.get(i));
    }
    source =
        new From.Join(
            outer ? From.Join.Kind.LEFT : From.Join.Kind.INNER,
            source,
            new From.Table(
                Reference.to(table, place),
                alias.equals(table.name()) ? null : new Identifier(alias, place)),
            merges ? key.stream().map(field -> new Identifier(field, place)).toList() : List.of(),
            on);
  }

  private Identifier nameOf(Join.Attribute attribute, Place place) {
    Name name = attribute.declaredName();
    boolean isPlain = shown.count(name) == 1 && !select.aliases().contains(name);
    return new Identifier(isPlain ? null : aliases.get(attribute.owner()), name, place);
  }
}
