package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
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
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a query on an entity into plain SQL, on families that are named after the entities. It joins
 * just those whose fields it uses: by JOIN, or by LEFT JOIN where a reference may be null. An
 * aggregate over an entity that refers to one of them becomes a subquery.
 */
final class EntityQueryRewriter {
  private final Select select;
  private final BoundModel model;
  private final Join join;
  private final Join.Occurrence root;

  private final Map<Join.Occurrence, Name> aliases = new LinkedHashMap<>();
  private final Set<Name> children = new HashSet<>();
  private From source;

  /** How many of the joined families have a field of each name, once USING has merged some. */
  private final Multiset<Name> shown = HashMultiset.create();

  private EntityQueryRewriter(Query query, BoundModel model) {
    this.model = model;
    this.join = model.joinOf(query.from());
    this.root = join.occurrences().get(0);
    this.select = query.select().withStarAs(root.entity().shape().fieldNames());

    this.source = requireNonNull(select.source());
  }

  /**
   * A query that has a JOIN or an alias is plain SQL already.
   *
   * @throws ScriptException if a name means nothing, or several things
   */
  static Select of(Query query, BoundModel model) {
    Select select = query.select();
    if (!select.readsOneTable()) {
      return select;
    } else if (select.alias() != null) {
      return select.withStarAs(
          model.joinOf(query.from()).occurrences().get(0).entity().shape().fieldNames());
    }
    return new EntityQueryRewriter(query, model).flatten();
  }

  private Select flatten() {
    Set<Join.Occurrence> needed = new HashSet<>(Set.of(root));
    for (Expression part : select.expressions().flatMap(Expression::parts).toList()) {
      Entity child = childIn(part);
      if (child != null) {
        children.add(child.name().name());
        keyOf(linkOf(child, part)).forEach(attribute -> need(attribute.owner(), needed));
      }
    }
    Set<Identifier> mentions = Sets.newIdentityHashSet();
    Stream.concat(select.selectors().stream().map(Select.Selector::value), select.where().stream())
        .flatMap(Expression::fields)
        .forEach(mentions::add);
    select
        .expressions()
        .flatMap(Expression::fields)
        .filter(field -> field.qualifier() != null || !select.aliases().contains(field.name()))
        .forEach(mentions::add);
    mentions.removeIf(field -> children.contains(field.qualifier()));
    select
        .expressions()
        .flatMap(Expression::fields)
        .filter(mentions::contains)
        .forEach(field -> need(join.resolve(field).owner(), needed));
    join.occurrences().stream().filter(needed::contains).forEach(this::add);
    return select
        .withSelectors(select.selectors().stream().map(this::keepingHeading).toList())
        .withExpressions(
            each ->
                each.replacing(
                    part ->
                        part instanceof Expression.FieldValue value
                                && mentions.contains(value.field())
                            ? new Expression.FieldValue(
                                nameOf(join.resolve(value.field()), part.place()))
                            : subqueryFor(part)))
        .withSource(source);
  }

  private Select.Selector keepingHeading(Select.Selector selector) {
    Expression value = selector.value();
    return selector.alias() == null && value.parts().anyMatch(part -> childIn(part) != null)
        ? new Select.Selector(
            value, new Identifier(Name.abridged(Printer.print(value)), value.place()))
        : selector;
  }

  /** Returns the entity that an aggregate is over, if that refers to one which the query sees. */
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

  /** Those to the query's own entity, if there are any; or else to any that it sees. */
  private List<Entity.Link> linksOf(Entity child) {
    List<Entity.Link> seen =
        child.links().stream().filter(link -> targetsOf(link).findAny().isPresent()).toList();
    List<Entity.Link> own =
        seen.stream().filter(link -> link.target().equals(root.entity().name())).toList();
    return own.isEmpty() ? seen : own;
  }

  /**
   * Of several references, it is not one whose field is summed up: count(follow.follower) counts
   * followers. Nor is it one to what WHERE fixes, which would give every result the same total.
   */
  private Entity.Link linkOf(Entity child, Expression aggregate) {
    List<Entity.Link> links = new ArrayList<>(linksOf(child));
    if (links.size() > 1) {
      Set<Name> summed =
          ((Expression.Invocation) aggregate)
              .arguments().stream()
                  .flatMap(Expression::fields)
                  .map(Identifier::name)
                  .collect(toImmutableSet());
      links.removeIf(
          link ->
              !Collections.disjoint(link.fields(), summed)
                  || (!link.target().equals(root.entity().name())
                      && keyOf(link).stream().allMatch(this::isFixed)));
    }
    Name name = child.name().name();
    if (links.size() != 1
        || !child.shape().fieldNames().containsAll(links.get(0).fields())
        || targetsOf(links.get(0)).count() > 1) {
      throw aggregate
          .place()
          .error(
              "'"
                  + name
                  + "' does not refer to '"
                  + select.from().name()
                  + "', or to what that refers to, in just one way, by fields of its own",
              "write a subquery that says which you mean: (SELECT … FROM "
                  + Printer.print(name)
                  + " WHERE …)");
    }
    return links.get(0);
  }

  private boolean isFixed(Join.Attribute attribute) {
    return select.where().stream()
        .filter(test -> Syntax.EQUAL.isFormOf(test) && test.fields().count() == 1)
        .flatMap(test -> test.operands().stream())
        .anyMatch(
            side ->
                side instanceof Expression.FieldValue value
                    && join.resolve(value.field()).equals(attribute));
  }

  private Stream<Join.Occurrence> targetsOf(Entity.Link link) {
    return link.target().equals(root.entity().name())
        ? Stream.of(root)
        : join.occurrences().stream().filter(each -> each.entity().name().equals(link.target()));
  }

  private List<Join.Attribute> keyOf(Entity.Link link) {
    Join.Occurrence target = targetsOf(link).findFirst().orElseThrow();
    return target == root ? join.attributes().subList(0, link.fields().size()) : target.via();
  }

  private @Nullable Expression subqueryFor(Expression part) {
    Entity child = childIn(part);
    if (child == null) {
      return null;
    }
    Name name = child.name().name();
    Place place = part.place();
    Expression.Invocation aggregate = ((Expression.Invocation) part).withFilter(null);
    for (Identifier field : aggregate.fields().toList()) {
      if (!name.equals(field.qualifier())) {
        throw field
            .place()
            .error(
                "an aggregate over '" + name + "' takes only fields of that",
                "write " + Printer.print(name) + "." + Printer.print(field.name()));
      }
    }
    Entity.Link link = linkOf(child, part);
    Stream<Expression> referring =
        Streams.zip(
            link.fields().stream(),
            keyOf(link).stream(),
            (field, key) ->
                Syntax.EQUAL.of(
                    place,
                    new Expression.FieldValue(new Identifier(name, field, place)),
                    new Expression.FieldValue(qualified(key, place))));
    Stream<Expression> filters =
        Stream.ofNullable(((Expression.Invocation) part).filter())
            .flatMap(
                filter ->
                    Syntax.AND.isFormOf(filter) ? filter.operands().stream() : Stream.of(filter))
            .map(
                each ->
                    each.withFields(
                        field ->
                            name.equals(field.qualifier())
                                ? field
                                : qualified(join.resolve(field), field.place())));
    return new Expression.Subquery(
        Select.of(
            List.of(new Select.Selector(aggregate, null)),
            new From.Table(Reference.to(child.name(), place), null),
            Stream.concat(referring, filters).toList(),
            List.of(),
            List.of(),
            place),
        place);
  }

  private Identifier qualified(Join.Attribute attribute, Place place) {
    return new Identifier(aliases.get(attribute.owner()), attribute.declaredName(), place);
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
            each -> !aliases.containsValue(each) && !children.contains(each));
    aliases.put(occurrence, alias);
    if (occurrence != root) {
      addJoin(occurrence.isOptional(), shape.name(), alias, shape.keyNames(), occurrence.via());
    } else {
      shown.addAll(shape.keyNames());
    }
    shape.format().fields().forEach(field -> shown.add(field.name()));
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
              new Expression.FieldValue(qualified(given, place))));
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
    return isPlain ? new Identifier(name, place) : qualified(attribute, place);
  }
}
