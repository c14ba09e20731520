package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.modeler.model.Entity;
import dev.colonnade.modeler.model.Facts;
import dev.colonnade.modeler.model.Join;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.modeler.model.Query;
import dev.colonnade.query.bind.BoundSelect;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What is to be stored, seen flat: the records of a family, or of an entity with the fields that
 * its queries take from others.
 *
 * @param copies for an entity, the attributes of others on which its records depend
 */
record Records(
    FamilySchema schema,
    Facts facts,
    List<Need> needs,
    boolean isEntity,
    List<Join.Attribute> copies) {

  static Records ofFamily(FamilySchema family, List<Query> queries, Model model) {
    return new Records(
        family,
        model.factsOf(family.name()),
        queries.stream()
            .map(
                query ->
                    Need.of(query, BoundSelect.of(query.select(), new Scope(model.schema(), null))))
            .toList(),
        false,
        List.of());
  }

  /** An entity has no rows, so it is taken as one: an order is then over all its records. */
  static Records ofEntity(Entity entity, List<Query> queries, Model model) {
    Join join = model.joinOf(entity.name());
    List<Select> selects =
        queries.stream().map(query -> flatten(query.select(), entity, join)).toList();
    Set<Name> used =
        selects.stream()
            .flatMap(select -> select.expressions().flatMap(Expression::fields))
            .map(Identifier::name)
            .collect(toImmutableSet());
    List<Join.Attribute> all = join.attributes();
    List<Join.Attribute> values =
        all.stream()
            .skip(entity.shape().key().size())
            .filter(each -> used.contains(each.field().name()))
            .toList();
    TupleFormat format = TupleFormat.of(Lists.transform(values, Join.Attribute::field));
    FamilySchema flat =
        new FamilySchema(entity.name(), List.of(), null, entity.shape().key(), 0, format, 0);
    List<Need> needs =
        Streams.zip(
                queries.stream(),
                selects.stream(),
                (query, select) -> Need.of(query, BoundSelect.of(select, flat, Scope.EMPTY)))
            .toList();
    return new Records(
        flat,
        factsOf(entity, join, model),
        needs,
        true,
        values.stream().flatMap(Records::withItsPath).distinct().toList());
  }

  /** Returns a copied attribute, and the references of other entities by which it is reached. */
  private static Stream<Join.Attribute> withItsPath(Join.Attribute attribute) {
    return attribute.via().isEmpty()
        ? Stream.empty()
        : Stream.concat(
            attribute.via().stream().flatMap(Records::withItsPath), Stream.of(attribute));
  }

  /**
   * Gives the fields their flat names, and keeps their headings. A * is the entity's own fields.
   */
  private static Select flatten(Select select, Entity entity, Join join) {
    Set<Name> aliases = select.aliases();
    UnaryOperator<Identifier> flat =
        field ->
            field.qualifier() == null && aliases.contains(field.name())
                ? field
                : new Identifier(join.resolve(field).field().name(), field.place());
    return select
        .withSelectors(
            select.selectors().stream().map(each -> withHeading(each, flat, select)).toList())
        .withExpressions(each -> each.withFields(flat))
        .withStarAs(entity.shape().fieldNames());
  }

  /**
   * A field whose flat name is another keeps its heading, unless that could mean something else.
   */
  private static Select.Selector withHeading(
      Select.Selector selector, UnaryOperator<Identifier> flat, Select select) {
    if (selector.alias() != null || !(selector.value() instanceof Expression.FieldValue value)) {
      return selector;
    }
    Name heading = value.field().name();
    Stream<Expression> rivals =
        Stream.concat(
            select.selectors().stream().map(Select.Selector::value),
            select.orderBy().stream().map(Select.Ordering::value));
    boolean needsAlias =
        !flat.apply(value.field()).name().equals(heading)
            && rivals
                    .flatMap(Expression::fields)
                    .filter(each -> each.name().equals(heading))
                    .count()
                == 1;
    return needsAlias
        ? new Select.Selector(value, new Identifier(heading, value.place()))
        : selector;
  }

  /** What is not said of a field here is taken from the entities that it also belongs to. */
  private static Facts factsOf(Entity entity, Join join, Model model) {
    Facts own = model.factsOfEntity(entity.name());
    Map<Name, Amount> distinct = new HashMap<>(own.distinct());
    Map<Name, Double> bytes = new HashMap<>(own.bytes());
    for (Join.Attribute attribute : join.attributes()) {
      Name name = attribute.field().name();
      for (Join.Role role : join.rolesOf(attribute)) {
        Facts theirs = model.factsOfEntity(role.entity().name());
        boolean isTheirKey =
            !role.entity().equals(entity)
                && role.entity().shape().keyNames().equals(List.of(role.field()));
        Optional.ofNullable(
                theirs.distinct().getOrDefault(role.field(), isTheirKey ? theirs.records() : null))
            .ifPresent(count -> distinct.putIfAbsent(name, count));
        Optional.ofNullable(theirs.bytes().get(role.field()))
            .ifPresent(size -> bytes.putIfAbsent(name, size));
      }
    }
    List<Name> key = entity.shape().keyNames();
    return new Facts(
        own.records(),
        distinct,
        bytes,
        Stream.concat(Stream.of(key), own.unique().stream()).distinct().toList(),
        own.horizon());
  }

  List<Name> identity() {
    return schema.identityNames();
  }

  boolean hasNullsIn(Shape shape) {
    return shape.identity().stream().anyMatch(field -> schema.field(field).nullable());
  }
}
