package dev.colonnade.modeler.bound;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.ddl.bind.BoundWrite;
import dev.colonnade.ddl.bind.SchemaBinder;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Alteration;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The schema, entities, queries and expectations of some files, with their names resolved.
 * Immutable.
 */
public final class BoundModel {
  /** A statement, with what names mean where it stands. */
  private record Scoped(Statement statement, Scope scope) {}

  private final Reading parsed;
  private final Schema schema;
  private final Map<QualifiedName, Entity> entities = new LinkedHashMap<>();
  private final Map<QualifiedName, Join> joins = new HashMap<>();
  private final Map<QualifiedName, Facts> entityFacts = new HashMap<>();
  private final Map<QualifiedName, Facts> familyFacts = new HashMap<>();
  private final List<Query> queries = new ArrayList<>();
  private final Map<QualifiedName, Statement.Copy> imports = new HashMap<>();
  private final Map<QualifiedName, Place> places = new HashMap<>();

  private final List<NamedWrite> writes = new ArrayList<>();

  /** By the place of each CREATE QUERY. */
  private final Map<Place, Double> callsPerSecond = new HashMap<>();

  /**
   * Resolves the names in what has been read.
   *
   * @throws ScriptException with all the faults that can be found
   */
  public BoundModel(Reading parsed) {
    this.parsed = parsed;
    Faults faults = new Faults();
    List<Scoped> scoped = new ArrayList<>();
    Scope scope = Scope.EMPTY;
    for (Statement statement : parsed.statements()) {
      Scope before = scope;
      scoped.add(new Scoped(statement, before));
      if (statement instanceof SchemaStatement.CreateQuery create && comesTooSoon(create, before)) {
        faults.add(
            create.select().from().place(),
            "the entity '" + create.select().from().name() + "' is declared further on",
            "move the query after it");
      } else if (statement instanceof SchemaStatement change) {
        scope =
            requireNonNullElse(
                faults.attempt(statement.place(), () -> SchemaBinder.after(before, change)),
                before);
      }
    }
    faults.throwIfAny();
    this.schema = scope.schema();
    Scope last = scope;
    // Entities and EXPECTs may name what comes later, so each kind is read once all is declared.
    List<BiConsumer<Statement, Scope>> passes = List.of(this::declare, this::join, this::relate);
    for (BiConsumer<Statement, Scope> pass : passes) {
      for (Scoped each : scoped) {
        try {
          Scope whole = new Scope(schema, each.scope().selected(), last.entities());
          if (!(each.statement() instanceof Select select)
              || isOfInterest(select, each.scope(), whole)) {
            pass.accept(each.statement(), whole);
          }
        } catch (ScriptException e) {
          faults.add(e);
        }
      }
      faults.throwIfAny();
    }
  }

  private boolean comesTooSoon(SchemaStatement.CreateQuery query, Scope scope) {
    Reference from = query.select().from();
    return scope.find(from).isEmpty()
        && scope.findEntity(from).isEmpty()
        && parsed.statements().stream()
            .anyMatch(
                each ->
                    each instanceof SchemaStatement.CreateEntity entity
                        && entity.name().name().equals(from.name()));
  }

  /**
   * Returns false for a SELECT of no table, of a file, of the catalog, or of something that is
   * dropped later.
   */
  private static boolean isOfInterest(Select select, Scope then, Scope atEnd) {
    if (select.sources().findAny().isEmpty()) {
      return false;
    }
    Reference from = select.from();
    return !select.readsFiles()
        && !Schema.SYSTEM.equals(from.keyspace())
        && (atEnd.find(from).isPresent() || then.find(from).isEmpty());
  }

  private void declare(Statement statement, Scope scope) {
    if (statement instanceof SchemaStatement.CreateEntity create) {
      FamilySchema shape = create.shape().named(scope.qualify(create.name(), Schema.MAIN));
      entities.put(
          shape.name(),
          new Entity(shape, create.links().stream().map(link -> linkOf(link, scope)).toList()));
    } else if (statement instanceof SchemaStatement.CreateFamily create) {
      places.put(
          new QualifiedName(keyspaceOf(create.name(), scope), create.name().name()),
          create.name().place());
    } else if (statement instanceof SchemaStatement.AlterFamily alter
        && alter.change() instanceof Alteration.RenameFamily rename) {
      scope
          .find(rename.name())
          .ifPresent(family -> places.put(family.name(), rename.name().place()));
    } else if (statement instanceof SchemaStatement.CreateView create) {
      scope.find(create.name()).ifPresent(view -> places.put(view.name(), create.name().place()));
    } else if (statement instanceof SchemaStatement.CreateComputedView create) {
      scope.find(create.name()).ifPresent(view -> places.put(view.name(), create.name().place()));
    } else if (statement instanceof Statement.Copy copy && copy.isImport()) {
      scope.find(copy.family()).ifPresent(family -> imports.putIfAbsent(family.name(), copy));
    }
  }

  private static Name keyspaceOf(Reference name, Scope scope) {
    return name.keyspace() != null ? name.keyspace() : scope.keyspace();
  }

  private static Entity.Link linkOf(SchemaStatement.Link link, Scope scope) {
    Reference written = link.entity();
    FamilySchema target =
        scope
            .findEntity(written)
            .orElseThrow(
                () ->
                    written
                        .place()
                        .error(
                            "no entity is named '" + written.name() + "'",
                            Wording.suggest(
                                written.name().toString(),
                                Lists.transform(
                                    scope.entities().definitions(), each -> each.name().name()))));
    List<Name> key = target.keyNames();
    if (!link.fields().isEmpty() && link.fields().size() != key.size()) {
      throw written
          .place()
          .error(
              "the key of '" + written.name() + "' has " + Wording.count(key.size(), "field"),
              "name one for each of " + Wording.list(key));
    }
    return new Entity.Link(
        target.name(),
        link.alias() == null ? written.name() : link.alias().name(),
        List.copyOf(
            link.fields().isEmpty() ? key : Lists.transform(link.fields(), Identifier::name)),
        written.place());
  }

  private void join(Statement statement, Scope scope) {
    if (statement instanceof SchemaStatement.CreateEntity create) {
      QualifiedName name = scope.qualify(create.name(), Schema.MAIN);
      joins.put(name, new Join(requireNonNull(entities.get(name)), entities));
    }
  }

  private void relate(Statement statement, Scope scope) {
    if (statement instanceof SchemaStatement.Expect expect) {
      expect(expect, scope);
    } else if (statement instanceof SchemaStatement.CreateQuery create) {
      // A query that has been dropped again is not needed.
      if (scope.namesEntity(create.select().from()) || scope.find(create.name()).isPresent()) {
        addQuery(statement, create.select(), scope);
      }
    } else if (statement instanceof SchemaStatement.CreateWrite create
        && (scope.namesEntity(create.write().family()) || scope.find(create.name()).isPresent())) {
      Reference target = create.write().family();
      BoundWrite.check(
          create.write(),
          scope.namesEntity(target)
              ? scope.findEntity(target).orElseThrow()
              : scope.schemaOf(target));
      writes.add(
          new NamedWrite(
              create,
              create.write().withTables(table -> Reference.to(nameOf(table, scope), table.place())),
              nameOf(target, scope)));
    } else if (statement instanceof Select select) {
      addQuery(statement, select, scope);
    }
  }

  private void addQuery(Statement statement, Select select, Scope scope) {
    Reference written = select.from();
    boolean onEntity = scope.namesEntity(written) || needsEntity(select, scope);
    QualifiedName from =
        onEntity ? scope.findEntity(written).orElseThrow().name() : scope.schemaOf(written).name();
    Select qualified =
        select.withTables(
            table ->
                Reference.to(table.equals(written) ? from : nameOf(table, scope), table.place()));
    queries.add(new Query(statement, qualified, from, onEntity, scope.keyspace()));
  }

  private static QualifiedName nameOf(Reference table, Scope scope) {
    return scope.namesEntity(table)
        ? scope.findEntity(table).orElseThrow().name()
        : scope.schemaOf(table).name();
  }

  /** Once an entity has its family, a query means the entity if it needs fields of others. */
  private static boolean needsEntity(Select select, Scope scope) {
    FamilySchema entity = entityOf(select.from(), scope).orElse(null);
    return entity != null
        && select.readsOneTable()
        && select.alias() == null
        && select
            .expressions()
            .flatMap(Expression::fields)
            .anyMatch(
                field ->
                    field.qualifier() != null
                        ? !field.qualifier().equals(entity.name().name())
                        : !scope.schemaOf(select.from()).has(field.name())
                            && !select.aliases().contains(field.name()));
  }

  /** Returns the entity that a name means, or that its family was designed for. */
  private static Optional<FamilySchema> entityOf(Reference name, Scope scope) {
    return scope
        .findEntity(name)
        .filter(
            entity ->
                scope.namesEntity(name)
                    || (scope.resolve(name) instanceof FamilySchema family
                        && family.name().equals(entity.name())));
  }

  private void expect(SchemaStatement.Expect expect, Scope scope) {
    Reference subject = expect.subject();
    Amount calls = expect.calls();
    if (calls != null) {
      callsPerSecond.put(
          queryNamed(subject, scope).place(),
          calls.number() / requireNonNull(calls.per()).toSeconds());
    } else if (entityOf(subject, scope).isPresent()) {
      QualifiedName name = scope.findEntity(subject).orElseThrow().name();
      entityFacts.put(
          name,
          Facts.of(expect, field -> joinOf(name).resolve(field).field().name()).or(statedOf(name)));
    } else {
      FamilySchema family = schema.familyOf(scope.schemaOf(subject).name());
      familyFacts.merge(
          family.name(),
          Facts.of(expect, field -> field.place().check(() -> family.field(field.name()).name())),
          (earlier, later) -> later.or(earlier));
    }
  }

  /** A query on entities is no part of the schema, so it is looked for among the statements. */
  private Statement queryNamed(Reference name, Scope scope) {
    List<Name> known = new ArrayList<>();
    List<Statement> found = new ArrayList<>();
    Name selected = Schema.MAIN;
    for (Statement each : parsed.statements()) {
      Reference own =
          each instanceof SchemaStatement.CreateQuery read
              ? read.name()
              : each instanceof SchemaStatement.CreateWrite write ? write.name() : null;
      if (each instanceof SchemaStatement.Use use) {
        selected = use.keyspace().name();
      } else if (each instanceof SchemaStatement.CreateKeyspace create) {
        selected = create.name().name();
      } else if (own != null && known.add(own.name()) && own.name().equals(name.name())) {
        boolean isInKeyspace =
            requireNonNullElse(own.keyspace(), selected).equals(keyspaceOf(name, scope));
        found.add(isInKeyspace ? 0 : found.size(), each);
      }
    }
    if (found.isEmpty()) {
      throw name.place()
          .error(
              "no query is named '" + name.name() + "'",
              Wording.suggest(
                  name.name().toString(), known, "CALLS is said of what CREATE QUERY names"));
    }
    return found.get(0);
  }

  /** Returns what the files were read as. */
  public Reading parsed() {
    return parsed;
  }

  /** Returns what a store would hold. */
  public Schema schema() {
    return schema;
  }

  /** Returns the entities. */
  public List<Entity> entities() {
    return List.copyOf(entities.values());
  }

  /** Returns what a query on an entity sees. */
  public Join joinOf(QualifiedName entity) {
    return requireNonNull(joins.get(entity));
  }

  /** Returns the named queries, and the SELECTs that stand by themselves. */
  public List<Query> queries() {
    return Collections.unmodifiableList(queries);
  }

  /** Returns the named writes. */
  public List<NamedWrite> writes() {
    return Collections.unmodifiableList(writes);
  }

  /** Returns how often the query of a CREATE QUERY is run, if an EXPECT says. */
  public OptionalDouble callsPerSecondOf(Statement query) {
    Double calls = callsPerSecond.get(query.place());
    return calls == null ? OptionalDouble.empty() : OptionalDouble.of(calls);
  }

  /** Returns what the EXPECTs say of a family, an entity, or the results of a view's SELECT. */
  public Facts statedFor(QualifiedName name) {
    Facts ofEntity = entities.containsKey(name) ? joinOf(name).factsOf(this::statedOf) : Facts.NONE;
    return familyFacts.getOrDefault(name, Facts.NONE).or(ofEntity);
  }

  private Facts statedOf(QualifiedName entity) {
    return entityFacts.getOrDefault(entity, Facts.NONE);
  }

  /** Returns the fields that CQL declares STATIC. */
  public Set<Name> staticsOf(QualifiedName family) {
    CqlTable table = parsed.cql().tables().get(family);
    return table == null
        ? Set.of()
        : Streams.zip(
                table.columns().values().stream(),
                schema.schemaOf(family).fieldNames().stream(),
                Map::entry)
            .filter(each -> each.getKey().role() == CqlTable.Role.STATIC)
            .map(Map.Entry::getValue)
            .collect(toImmutableSet());
  }

  /** Returns where a family or view is declared. */
  public Optional<Place> placeOf(QualifiedName name) {
    return Optional.ofNullable(places.get(name));
  }

  /** Returns the first COPY into a family, whose options say how its files are read. */
  public Optional<Statement.Copy> importInto(QualifiedName family) {
    return Optional.ofNullable(imports.get(family));
  }
}
