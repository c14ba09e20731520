package dev.colonnade.modeler.bound;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The fields that a query on one entity sees: its own, and those of all that it references. */
public final class Join {
  private static final int MOST_OCCURRENCES = 2000;

  /** One field of one of the joined entities. A field that two ways lead to is one attribute. */
  public static final class Attribute {
    private final Occurrence owner;
    private final Field declared;
    private Name name;

    private Attribute(Occurrence owner, Field declared) {
      this.owner = owner;
      this.declared = declared;
      this.name = declared.name();
    }

    /** Returns the field that holds it in a family. No two attributes share a name. */
    public Field field() {
      return new Field(
          name,
          declared.type(),
          declared.nullable() || owner.optional,
          owner.via.isEmpty() ? declared.defaultValue() : null);
    }

    /** Returns its name in the entity that it belongs to. */
    public Name declaredName() {
      return declared.name();
    }

    /** Returns that entity, as it is reached. */
    public Occurrence owner() {
      return owner;
    }
  }

  /** An entity as it is reached through the attributes {@code via}. */
  public static final class Occurrence {
    private final Entity entity;
    private final List<Attribute> via;
    private final boolean optional;
    final Set<Name> aliases = new LinkedHashSet<>();

    /** Those that the references of the query's own entity give it. */
    final Set<Name> nearAliases = new HashSet<>();

    final Set<Name> under = new LinkedHashSet<>();
    final Map<Name, Attribute> fields = new LinkedHashMap<>();

    Occurrence(Entity entity, List<Attribute> via) {
      this.entity = entity;
      this.via = via;
      this.optional = via.stream().anyMatch(attribute -> attribute.field().nullable());
      List<Field> declared = entity.shape().fields();
      for (int i = 0; i < declared.size(); i++) {
        fields.put(
            declared.get(i).name(),
            i < via.size() ? via.get(i) : new Attribute(this, declared.get(i)));
      }
    }

    /** Returns what a query calls it. Another may be called the same. */
    public Name alias() {
      return aliases.iterator().next();
    }

    /** Returns the entity. */
    public Entity entity() {
      return entity;
    }

    /** Returns the attributes that hold its key; none for the entity of the query. */
    public List<Attribute> via() {
      return via;
    }

    /** Returns whether a record may refer to none. */
    public boolean isOptional() {
      return optional;
    }
  }

  private final Map<QualifiedName, Entity> entities;
  private final Map<List<Object>, Occurrence> occurrences = new LinkedHashMap<>();
  private final Occurrence root;

  Join(Entity entity, Map<QualifiedName, Entity> entities) {
    this.entities = entities;
    this.root = new Occurrence(entity, List.of());
    root.aliases.add(entity.name().name());
    occurrences.put(List.of(), root);
    follow(root, new ArrayDeque<>());
    Multiset<Name> uses =
        HashMultiset.create(Lists.transform(attributes(), Attribute::declaredName));
    Set<Name> taken = new HashSet<>(uses);
    for (Attribute attribute : attributes()) {
      if (attribute.owner != root && uses.count(attribute.name) > 1) {
        attribute.name =
            Name.firstFree(attribute.owner.alias() + "_" + attribute.declaredName(), taken::add);
      }
    }
  }

  /** A reference that leads back to its own entity is followed once. */
  private void follow(Occurrence from, Deque<Entity.Link> path) {
    Map<Name, Attribute> known = new HashMap<>(from.fields);
    for (Entity.Link link : from.entity.links()) {
      if (path.contains(link)) {
        continue;
      }
      Entity target = requireNonNull(entities.get(link.target()));
      List<Attribute> key = keyOf(link, target, known);
      List<Object> identity = List.of(target.name(), key);
      boolean isNew = !occurrences.containsKey(identity);
      Occurrence reached =
          occurrences.computeIfAbsent(identity, unused -> new Occurrence(target, key));
      reached.aliases.add(link.alias());
      if (path.isEmpty()) {
        reached.nearAliases.add(link.alias());
      }
      path.forEach(earlier -> reached.under.add(earlier.alias()));
      reached.fields.forEach(known::putIfAbsent);
      if (occurrences.size() > MOST_OCCURRENCES || path.size() > Values.MAX_DEPTH) {
        throw link.place()
            .error(
                "the references of '" + root.entity.name().name() + "' branch too much",
                "take out those that no query needs");
      } else if (isNew) {
        path.push(link);
        follow(reached, path);
        path.pop();
      }
    }
  }

  private static List<Attribute> keyOf(
      Entity.Link link, Entity target, Map<Name, Attribute> known) {
    List<Attribute> key = new ArrayList<>();
    for (KeyField wanted : target.shape().key()) {
      Name name = link.fields().get(key.size());
      Attribute found = known.get(name);
      if (found == null) {
        throw link.place()
            .error(
                "no field '" + name + "' holds the key of '" + target.name().name() + "'",
                "add it, or name the field that does: REFERENCES "
                    + target.name().name()
                    + " (field)");
      } else if (found.declared.type().kind() != wanted.type().kind()) {
        throw link.place()
            .error(
                "'"
                    + name
                    + "' is "
                    + found.declared.type()
                    + ", but the key that it holds is "
                    + wanted.type(),
                "give both one type");
      }
      key.add(found);
    }
    return key;
  }

  /** Returns every attribute, the entity's own first. */
  public List<Attribute> attributes() {
    return occurrences.values().stream()
        .flatMap(each -> each.fields.values().stream())
        .distinct()
        .toList();
  }

  /** Returns the joined entities, the query's own first, and each after those that lead to it. */
  public List<Occurrence> occurrences() {
    return List.copyOf(occurrences.values());
  }

  /**
   * Returns what is expected of the entity, by the names that its attributes have here. What is not
   * said of one is taken from the entities that it also belongs to.
   */
  Facts factsOf(Function<QualifiedName, Facts> stated) {
    Facts own = stated.apply(root.entity.name());
    Map<Name, Facts.OfField> fields = new HashMap<>();
    for (Occurrence each : occurrences.values()) {
      Facts theirs = stated.apply(each.entity.name());
      each.fields.forEach(
          (field, attribute) -> {
            Facts.OfField said = theirs.of(field);
            boolean isTheirKey =
                each != root && each.entity.shape().keyNames().equals(List.of(field));
            // How many of their records share a value says nothing of how many of these do.
            Facts.OfField taken =
                new Facts.OfField(
                    said.distinct() == null && isTheirKey ? theirs.records() : said.distinct(),
                    null,
                    said.bytes(),
                    said.elements());
            fields.merge(attribute.name, taken, Facts.OfField::or);
          });
    }
    return own.or(
        new Facts(null, fields, List.of(root.entity.shape().keyNames()), null, List.of()));
  }

  /** Returns whether a query can qualify a field by this name. */
  public boolean knows(Name qualifier) {
    return occurrences.values().stream().anyMatch(each -> each.aliases.contains(qualifier));
  }

  /**
   * Returns the attribute that a query means. The entity's own fields come first.
   *
   * @throws ScriptException if there is none, or several
   */
  public Attribute resolve(Identifier written) {
    Name qualifier = written.qualifier();
    List<Predicate<Occurrence>> circles =
        qualifier == null
            ? List.of(root::equals, each -> true)
            : List.of(
                each -> each == root && each.aliases.contains(qualifier),
                each -> each.nearAliases.contains(qualifier),
                each -> each.aliases.contains(qualifier),
                each -> each.under.contains(qualifier));
    for (Predicate<Occurrence> circle : circles) {
      List<Attribute> found =
          occurrences.values().stream()
              .filter(circle)
              .map(each -> each.fields.get(written.name()))
              .filter(Objects::nonNull)
              .distinct()
              .toList();
      if (found.size() > 1) {
        throw written
            .place()
            .error(
                "'" + written + "' is ambiguous",
                "write one of: "
                    + Wording.list(
                        Lists.transform(
                            found, each -> qualifierOf(each, found) + "." + each.declaredName())));
      } else if (found.size() == 1) {
        return found.get(0);
      }
    }
    throw written
        .place()
        .error(
            "'"
                + root.entity.name().name()
                + "' and what it references have no field '"
                + written
                + "'",
            Wording.suggest(
                written.name().toString(),
                attributes().stream().map(Attribute::declaredName).distinct().toList()));
  }

  /**
   * Returns a name that leads to one attribute, and to none of its rivals if there is such a name.
   */
  private static Name qualifierOf(Attribute one, List<Attribute> rivals) {
    return Stream.concat(one.owner.aliases.stream(), one.owner.under.stream())
        .filter(
            name ->
                one.owner.nearAliases.contains(name)
                    || rivals.stream()
                        .noneMatch(
                            other ->
                                other != one
                                    && (other.owner.aliases.contains(name)
                                        || other.owner.under.contains(name))))
        .findFirst()
        .orElse(one.owner.alias());
  }
}
