package dev.colonnade.ddl.tree;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the names in a statement can mean: a schema, and the keyspace that is in use. Immutable.
 *
 * @param selected the keyspace of the last USE or CREATE KEYSPACE, if any
 * @param entities the shapes of the entities that have been declared, which are no part of the
 *     schema
 * @param undeclared the fields of each family that {@code *} leaves out: a newer program has added
 *     them
 */
public record Scope(
    Schema schema,
    @Nullable Name selected,
    Schema entities,
    SetMultimap<QualifiedName, Name> undeclared) {
  /** Where a script starts when there is no store. */
  public static final Scope EMPTY = new Scope(Schema.empty(), null);

  private static final Pattern FILE_NAME = Pattern.compile("(?i).+\\.(csv|tsv|xlsx|jsonl?|gz)");

  /** A scope in which all fields are declared. */
  public Scope(Schema schema, @Nullable Name selected, Schema entities) {
    this(schema, selected, entities, ImmutableSetMultimap.of());
  }

  /** A scope with no entities. */
  public Scope(Schema schema, @Nullable Name selected) {
    this(schema, selected, Schema.empty());
  }

  /** Returns the keyspace that is selected, or else {@link Schema#MAIN}. */
  public Name keyspace() {
    return requireNonNullElse(selected, Schema.MAIN);
  }

  /** Returns the same scope over another schema. */
  public Scope withSchema(Schema other) {
    return new Scope(other, selected, entities);
  }

  /** Returns the same scope over a store, as a program sees it. */
  public Scope over(ProgramSchema program) {
    return new Scope(program.schema(), selected, entities, program.undeclared());
  }

  /** As {@link #resolve}, but empty if nothing has this name. */
  public Optional<Definition> find(Reference name) {
    return find(schema, name);
  }

  private Optional<Definition> find(Schema among, Reference name) {
    checkIsNoFile(name);
    return name.place().check(() -> among.lookUp(name.keyspace(), name.name(), selected));
  }

  private static void checkIsNoFile(Reference name) {
    if (name.file() != null) {
      throw name.place()
          .error(
              "a view or a named query cannot read a file",
              "COPY it into a family; 'colonnade design' finds one for it");
    }
  }

  /** Returns the shape of the entity of this name, if there is one. */
  public Optional<FamilySchema> findEntity(Reference name) {
    return find(entities, name).map(FamilySchema.class::cast);
  }

  /** Returns whether a name means an entity. A family or view of that name comes first. */
  public boolean namesEntity(Reference name) {
    return findEntity(name).isPresent()
        && find(name).filter(found -> !(found instanceof NamedQuery)).isEmpty();
  }

  /**
   * Finds what a name refers to.
   *
   * @throws ScriptException if that is nothing, or ambiguous
   */
  public Definition resolve(Reference name) {
    checkIsNoFile(name);
    String written = (name.keyspace() == null ? "" : name.keyspace() + ".") + name.name();
    if (FILE_NAME.matcher(written).matches()
        && find(name).isEmpty()
        && findEntity(name).isEmpty()) {
      throw name.place()
          .error("nothing is named '" + written + "'", "the name of a file goes in single quotes");
    }
    if (!entities.definitions().isEmpty() && find(name).isEmpty()) {
      if (findEntity(name).isPresent()) {
        throw name.place()
            .error(
                "'" + name.name() + "' is an entity, and entities are not stored",
                "'colonnade design' prints the families that hold its records");
      }
      List<Name> known =
          Stream.of(schema, entities)
              .flatMap(each -> each.definitions().stream())
              .map(each -> each.name().name())
              .distinct()
              .toList();
      throw name.place()
          .error(
              "no entity, column family, view or query is named '" + name.name() + "'",
              Wording.suggest(name.name().toString(), known));
    }
    return name.place().check(() -> schema.resolve(name.keyspace(), name.name(), selected));
  }

  /** Returns the layout of the family or view that a name refers to. */
  public FamilySchema schemaOf(Reference name) {
    return name.place().check(() -> schema.schemaOf(resolve(name).name()));
  }

  /**
   * Returns the name of the family, view or stored query that a statement creates, if it creates
   * one.
   */
  public Optional<QualifiedName> nameMadeBy(SchemaStatement statement) {
    if (statement instanceof SchemaStatement.CreateFamily create) {
      return Optional.of(qualify(create.name(), Schema.MAIN));
    } else if (statement instanceof SchemaStatement.CreateView create) {
      return Optional.of(qualify(create.name(), resolve(create.family()).name().keyspace()));
    } else if (statement instanceof SchemaStatement.CreateComputedView create) {
      return Optional.of(qualify(create.name(), resolve(create.select().from()).name().keyspace()));
    } else if (statement instanceof SchemaStatement.CreateQuery create
        && !namesEntity(create.select().from())) {
      return Optional.of(qualify(create.name(), resolve(create.select().from()).name().keyspace()));
    } else if (statement instanceof SchemaStatement.CreateWrite create
        && !namesEntity(create.write().family())) {
      return Optional.of(
          qualify(create.name(), resolve(create.write().family()).name().keyspace()));
    }
    return Optional.empty();
  }

  /**
   * Returns the name that a CREATE gives; with no keyspace written or selected, in {@code
   * fallback}.
   */
  public QualifiedName qualify(Reference name, Name fallback) {
    Name keyspace =
        name.keyspace() != null ? name.keyspace() : requireNonNullElse(selected, fallback);
    return new QualifiedName(keyspace(keyspace, name.place()), name.name());
  }

  /** Returns the keyspace as it was first spelt. */
  public Name keyspace(Name written, Place place) {
    return place.check(
        () -> {
          schema.checkKeyspace(written);
          return schema.keyspaces().stream()
              .filter(written::equals)
              .findFirst()
              .orElse(Schema.MAIN);
        });
  }
}
