package dev.colonnade.schema;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.OrderedPMap;
import org.pcollections.OrderedPSet;

/** The keyspaces of a store and what they hold, in the order of their creation. Immutable. */
public final class Schema {
  /** The keyspace of whatever is created with none selected. */
  public static final Name MAIN = Name.of("main");

  /** The keyspace of the catalog, which is reserved. */
  public static final Name SYSTEM = Name.of("system");

  private static final Schema EMPTY =
      new Schema(OrderedPSet.empty(), OrderedPMap.empty(), OrderedPMap.empty());

  private final OrderedPSet<Name> keyspaces;
  private final OrderedPMap<QualifiedName, Definition> definitions;
  private final OrderedPMap<QualifiedName, FormerNames> formerNames;

  private final Supplier<ListMultimap<QualifiedName, ViewSchema>> viewsByFamily =
      Suppliers.memoize(() -> Multimaps.index(all(ViewSchema.class), ViewSchema::family));

  private Schema(
      OrderedPSet<Name> keyspaces,
      OrderedPMap<QualifiedName, Definition> definitions,
      OrderedPMap<QualifiedName, FormerNames> formerNames) {
    this.formerNames = formerNames;
    this.keyspaces = keyspaces;
    this.definitions = definitions;
  }

  /** Returns the schema with nothing in it. */
  public static Schema empty() {
    return EMPTY;
  }

  /** Returns the keyspaces. */
  public List<Name> keyspaces() {
    return List.copyOf(keyspaces);
  }

  /** Returns the families, views and queries. Each comes after its sources. */
  public List<Definition> definitions() {
    return List.copyOf(definitions.values());
  }

  /** Returns the definitions of one kind, such as {@code FamilySchema.class}. */
  public <T extends Definition> List<T> all(Class<T> kind) {
    return definitions.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Returns the definition of this name, if there is one. */
  public Optional<Definition> find(QualifiedName name) {
    return Optional.ofNullable(definitions.get(name));
  }

  /** Returns whether it has this very definition. */
  public boolean has(Definition definition) {
    return definition.equals(definitions.get(definition.name()));
  }

  /** Returns how each family and view lays out its records. */
  public List<FamilySchema> tables() {
    return definitions.values().stream()
        .filter(each -> !(each instanceof NamedQuery))
        .map(each -> schemaOf(each.name()))
        .toList();
  }

  /** Returns a family, or the family of a view; for a view with a SELECT, that is its results. */
  public FamilySchema familyOf(QualifiedName name) {
    if (definitions.get(name) instanceof ViewSchema view) {
      return view.computation() != null ? view.computation().results() : familyOf(view.family());
    }
    return schemaOf(name);
  }

  /** Returns the families that a view is derived from, through any others; for a family, itself. */
  public Set<QualifiedName> familiesUnder(QualifiedName name) {
    return Streams.stream(
            Traverser.<QualifiedName>forGraph(each -> find(each).orElseThrow().sources())
                .depthFirstPreOrder(name))
        .filter(each -> definitions.get(each) instanceof FamilySchema)
        .collect(toImmutableSet());
  }

  /** Returns the SELECT that computes the records of a view, if one does. */
  public Optional<Computation> computationOf(QualifiedName name) {
    return definitions.get(familyOf(name).name()) instanceof ViewSchema view
        ? Optional.ofNullable(view.computation())
        : Optional.empty();
  }

  /**
   * Returns the layouts that hold the records of a family or view: the family, then its views from
   * the oldest. For another name there are none.
   */
  public List<FamilySchema> tablesOf(QualifiedName name) {
    if (find(name).isEmpty()) {
      return List.of();
    }
    FamilySchema family = familyOf(name);
    return Stream.concat(
            Stream.of(family), viewsOf(family.name()).stream().map(view -> view.schemaOver(family)))
        .distinct()
        .toList();
  }

  /** Returns the views that sort the records of a family, or the results of a view. */
  public List<ViewSchema> viewsOf(QualifiedName family) {
    return viewsByFamily.get().get(family);
  }

  /**
   * Returns how a family or a view lays out its records.
   *
   * @throws InvalidInputException if {@code name} is neither
   */
  public FamilySchema schemaOf(QualifiedName name) {
    Definition found = resolve(name.keyspace(), name.name(), null);
    if (found instanceof ViewSchema view) {
      return view.schemaOver(familyOf(view.name()));
    } else if (found instanceof FamilySchema family) {
      return family;
    }
    throw new InvalidInputException(
        "'" + name.name() + "' is a query, not a column family", "run it with EXECUTE");
  }

  /**
   * Finds what a statement names. Without a {@code keyspace}, that is the thing of this name in the
   * {@code selected} keyspace, or else the only one anywhere.
   *
   * @throws InvalidInputException if there is none, or several
   */
  public Definition resolve(@Nullable Name keyspace, Name name, @Nullable Name selected) {
    Optional<Definition> found = lookUp(keyspace, name, selected);
    if (found.isEmpty() && keyspace != null) {
      checkKeyspace(keyspace);
    }
    return found.orElseThrow(
        () ->
            new InvalidInputException(
                "no column family, view or query is named '" + name + "'",
                Wording.suggest(
                    name.toString(),
                    definitions.keySet().stream()
                        .filter(each -> keyspace == null || each.keyspace().equals(keyspace))
                        .map(QualifiedName::name)
                        .toList())));
  }

  /** Finds {@code keyspace.name}, or a name that only one keyspace has, or else throws. */
  public Definition resolve(String name) {
    int dot = name.indexOf('.');
    boolean qualified = dot > 0 && keyspaces.contains(Name.of(name.substring(0, dot)));
    return resolve(
        qualified ? Name.of(name.substring(0, dot)) : null,
        Name.of(name.substring(qualified ? dot + 1 : 0)),
        null);
  }

  /** As {@link #resolve(Name, Name, Name)}, but empty if there is none. */
  public Optional<Definition> lookUp(@Nullable Name keyspace, Name name, @Nullable Name selected) {
    Name first = keyspace != null ? keyspace : selected;
    Optional<Definition> direct =
        first == null ? Optional.empty() : find(new QualifiedName(first, name));
    if (direct.isPresent() || keyspace != null) {
      return direct;
    }
    List<Definition> matches =
        keyspaces.stream().flatMap(each -> find(new QualifiedName(each, name)).stream()).toList();
    if (matches.size() > 1) {
      throw new InvalidInputException(
          "several keyspaces have a '" + name + "'",
          "write one of: " + Wording.list(Lists.transform(matches, Definition::name)));
    }
    return matches.stream().findFirst();
  }

  /**
   * Checks that a keyspace exists; {@link #MAIN} always does.
   *
   * @throws InvalidInputException if it does not
   */
  public void checkKeyspace(Name keyspace) {
    if (!keyspace.equals(MAIN) && !keyspaces.contains(keyspace)) {
      throw new InvalidInputException(
          "no keyspace is named '" + keyspace + "'",
          Wording.suggest(keyspace.toString(), keyspaces, "make it with CREATE KEYSPACE"));
    }
  }

  /** Returns this schema with a keyspace, which may be there already. */
  public Schema withKeyspace(Name keyspace) {
    if (keyspace.equals(SYSTEM)) {
      throw new InvalidInputException("the keyspace 'system' is reserved", "choose another name");
    }
    return new Schema(keyspaces.plus(keyspace), definitions, formerNames);
  }

  /**
   * Returns this schema with a definition and its keyspace. It may be there already, unchanged.
   *
   * @throws InvalidInputException if its name is taken by something else, or it is an unsound view
   */
  public Schema with(Definition definition) {
    Definition existing = definitions.get(definition.name());
    if (definition.equals(existing)) {
      return this;
    } else if (existing != null) {
      throw new InvalidInputException(
          "a different " + existing.noun() + " named '" + existing.name().name() + "' exists",
          "change it with 'colonnade apply' or ALTER, which keep its data; DESCRIBE shows it as it"
              + " is");
    }
    if (definition instanceof ViewSchema view) {
      ViewRules.check(view, this);
    } else if (definition instanceof NamedQuery query) {
      schemaOf(query.from());
    }
    return new Schema(
        withKeyspace(definition.name().keyspace()).keyspaces,
        definitions.plus(definition.name(), definition),
        formerNames);
  }

  /** Returns what {@link #with} does, or nothing where that refuses. */
  public Optional<Schema> tryWith(Definition definition) {
    try {
      return Optional.of(with(definition));
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }

  /** Returns what a family and its fields were called before. A store's own schema has none. */
  public FormerNames formerNamesOf(QualifiedName family) {
    return formerNames.getOrDefault(family, FormerNames.NONE);
  }

  /** Returns this schema with no {@linkplain #formerNamesOf former names}. */
  public Schema withoutFormerNames() {
    return new Schema(keyspaces, definitions, OrderedPMap.empty());
  }

  /** Returns this schema with other {@linkplain #formerNamesOf former names} for a family. */
  public Schema withFormerNames(QualifiedName family, FormerNames names) {
    return new Schema(
        keyspaces,
        definitions,
        names.equals(FormerNames.NONE)
            ? formerNames.minus(family)
            : formerNames.plus(family, names));
  }

  /**
   * Returns this schema without a definition.
   *
   * @throws InvalidInputException if a view or a query needs it
   */
  public Schema without(QualifiedName name) {
    return remove(Set.of(name), keyspaces);
  }

  /**
   * Returns this schema without a keyspace and all that it holds.
   *
   * @throws InvalidInputException if a view or a query in another keyspace needs any of that
   */
  public Schema withoutKeyspace(Name keyspace) {
    return remove(
        Sets.filter(definitions.keySet(), name -> name.keyspace().equals(keyspace)),
        keyspaces.minus(keyspace));
  }

  private Schema remove(Set<QualifiedName> names, OrderedPSet<Name> keyspacesLeft) {
    OrderedPMap<QualifiedName, Definition> left = definitions.minusAll(names);
    for (Definition each : left.values()) {
      QualifiedName needed = Iterables.find(each.sources(), names::contains, null);
      if (needed != null) {
        throw new InvalidInputException(
            each.noun() + " '" + each.name().name() + "' needs '" + needed.name() + "'",
            "first DROP " + Ascii.toUpperCase(each.noun()) + " " + each.name());
      }
    }
    return new Schema(keyspacesLeft, left, formerNames.minusAll(names));
  }

  /**
   * Two schemas are equal if they hold the same things, in whatever order and whatever those were
   * called before.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that
        && keyspaces.equals(that.keyspaces)
        && definitions.equals(that.definitions);
  }

  @Override
  public int hashCode() {
    return Objects.hash(keyspaces, definitions);
  }

  @Override
  public String toString() {
    return definitions.values().toString();
  }
}
