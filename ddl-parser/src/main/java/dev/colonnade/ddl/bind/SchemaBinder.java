package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.FormerNames;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what a statement makes of a schema. */
public final class SchemaBinder {
  private final Scope scope;
  private final Schema schema;
  private final @Nullable Name selected;

  private SchemaBinder(Scope scope) {
    this.scope = scope;
    this.schema = scope.schema();
    this.selected = scope.selected();
  }

  /**
   * Returns the scope after a statement.
   *
   * @throws ScriptException if it does not make sense there
   */
  public static Scope after(Scope scope, SchemaStatement statement) {
    return new SchemaBinder(scope).after(statement);
  }

  private Scope after(SchemaStatement statement) {
    if (statement instanceof SchemaStatement.CreateKeyspace create) {
      Name name = create.name().name();
      return new Scope(
          create.name().place().check(() -> schema.withKeyspace(name)), name, scope.entities());
    } else if (statement instanceof SchemaStatement.Use use) {
      return new Scope(
          schema, scope.keyspace(use.keyspace().name(), use.keyspace().place()), scope.entities());
    } else if (statement instanceof SchemaStatement.CreateEntity create) {
      return declare(create);
    } else if (statement instanceof SchemaStatement.CreateFamily create) {
      return create(create);
    } else if (statement instanceof SchemaStatement.AlterFamily alter) {
      Definition family =
          target(
              alter.name(),
              FamilySchema.class,
              other -> "DROP it and CREATE it again, or change it with 'colonnade apply'");
      return scope.withSchema(FamilyAlteration.of(scope, (FamilySchema) family, alter));
    } else if (statement instanceof SchemaStatement.CreateView create) {
      return create(
          create,
          create.name(),
          create.ifNotExists(),
          create.fields(),
          name -> sorting(create.view().of(name, scope.resolve(create.family()).name())));
    } else if (statement instanceof SchemaStatement.CreateComputedView create) {
      ViewCycles.check(List.of(create));
      if (create.replaces()) {
        return replace(create);
      }
      return create(
          create,
          create.name(),
          create.ifNotExists(),
          create.fields(),
          name -> ViewBinder.bind(name, create.shape(), create.select(), scope));
    } else if (statement instanceof SchemaStatement.CreateQuery create
        && !scope.namesEntity(create.select().from())) {
      QualifiedName from = scope.schemaOf(create.select().from()).name();
      String text = textOf(create.select(), scope);
      return create(
          create,
          create.name(),
          create.ifNotExists(),
          List.of(),
          name -> new NamedQuery(name, from, text));
    } else if (statement instanceof SchemaStatement.CreateWrite create
        && !scope.namesEntity(create.write().family())) {
      return create(
          create,
          create.name(),
          create.ifNotExists(),
          List.of(),
          name -> queryOf(name, create.write(), scope));
    } else if (statement instanceof SchemaStatement.DropKeyspace drop) {
      return dropKeyspace(drop);
    }
    return statement instanceof SchemaStatement.Drop drop ? drop(drop) : scope;
  }

  private Scope create(SchemaStatement.CreateFamily create) {
    QualifiedName name = scope.nameMadeBy(create).orElseThrow();
    List<QualifiedName> was = new ArrayList<>();
    for (Reference each : create.was()) {
      was.add(new QualifiedName(requireNonNullElse(each.keyspace(), name.keyspace()), each.name()));
      if (schema.find(name).isEmpty() && schema.find(Iterables.getLast(was)).isPresent()) {
        throw each.place()
            .error(
                "'" + each.name() + "' is still there, and CREATE does not rename it",
                "run 'colonnade apply' on this file, or write ALTER COLUMN FAMILY "
                    + Printer.print(each.name())
                    + " RENAME TO "
                    + Printer.print(name.name()));
      }
    }
    Scope made =
        create(create, create.name(), create.ifNotExists(), List.of(), create.family()::named);
    return schema.find(name).isPresent()
        ? made
        : made.withSchema(made.schema().withFormerNames(name, new FormerNames(was, create.were())));
  }

  /** A view of a SELECT's results ends with the keys that were hidden in those. */
  private ViewSchema sorting(ViewSchema view) {
    return schema.find(view.family()).orElse(null) instanceof ViewSchema
        ? ResultShape.withHiddenKeys(
            view,
            schema.familyOf(view.family()).identityNames().stream()
                .map(FamilySchema::originalOf)
                .filter(each -> HiddenNames.contains(each.toString()))
                .toList())
        : view;
  }

  /** Returns a SELECT as a schema keeps it, which means the same whatever keyspace is in use. */
  static String textOf(Select select, Scope scope) {
    return Printer.print(
        select
            .withPlainFields()
            .withTables(table -> Reference.to(scope.schemaOf(table).name(), table.place())));
  }

  static NamedQuery queryOf(QualifiedName name, Statement.Write write, Scope scope) {
    QualifiedName family = scope.schemaOf(write.family()).name();
    if (scope.resolve(write.family()) instanceof ViewSchema) {
      throw write
          .family()
          .place()
          .error(
              "'" + family.name() + "' is a view, and views are read-only",
              "write to a family; its views follow");
    }
    BoundWrite.check(write, scope.schemaOf(write.family()));
    return new NamedQuery(
        name,
        family,
        Printer.print(
            write.withTables(table -> Reference.to(scope.schemaOf(table).name(), table.place()))));
  }

  private Scope declare(SchemaStatement.CreateEntity create) {
    FamilySchema shape = create.shape().named(scope.qualify(create.name(), Schema.MAIN));
    if (scope.entities().find(shape.name()).filter(other -> !other.equals(shape)).isPresent()) {
      throw create
          .name()
          .place()
          .error("a different entity named '" + create.name().name() + "' exists", "keep one");
    }
    return new Scope(schema, selected, scope.entities().with(shape));
  }

  /** A refusal points to the one of {@code fields} that it is about. */
  private Scope create(
      SchemaStatement statement,
      Reference written,
      boolean ifNotExists,
      List<Identifier> fields,
      Function<QualifiedName, Definition> definition) {
    QualifiedName name = scope.nameMadeBy(statement).orElseThrow();
    try {
      Definition old = schema.find(name).orElse(null);
      Definition wanted = ifNotExists && old != null ? old : definition.apply(name);
      return old instanceof ViewSchema stored
              && wanted instanceof ViewSchema view
              && stored.isDeclaredAs(view)
          ? scope
          : scope.withSchema(schema.with(wanted));
    } catch (InvalidInputException e) {
      throw Identifier.placeOf(e, fields, written.place()).blame(e);
    }
  }

  /** As DROP VIEW and then CREATE VIEW, unless the view is the same already. */
  private Scope replace(SchemaStatement.CreateComputedView create) {
    QualifiedName name = scope.nameMadeBy(create).orElseThrow();
    Function<QualifiedName, Definition> view =
        each -> ViewBinder.bind(each, create.shape(), create.select(), scope);
    boolean differs =
        schema
            .find(name)
            .filter(old -> !old.equals(create.name().place().check(() -> view.apply(name))))
            .isPresent();
    Scope rest =
        differs
            ? drop(
                new SchemaStatement.Drop(
                    ViewSchema.class,
                    Reference.to(name, create.name().place()),
                    false,
                    create.place()))
            : scope;
    return new SchemaBinder(rest).create(create, create.name(), false, create.fields(), view);
  }

  private Scope dropKeyspace(SchemaStatement.DropKeyspace drop) {
    Place place = drop.name().place();
    if (drop.ifExists() && !schema.keyspaces().contains(drop.name().name())) {
      return scope;
    }
    Name name = scope.keyspace(drop.name().name(), place);
    return new Scope(
        place.check(() -> schema.withoutKeyspace(name)),
        name.equals(selected) ? null : selected,
        scope.entities());
  }

  /**
   * While a keyspace is selected, a bare name never reaches into another one to change something.
   */
  private Reference confined(Reference written) {
    return written.keyspace() != null ? written : written.in(selected);
  }

  private Definition target(
      Reference written, Class<? extends Definition> kind, Function<Definition, String> help) {
    Definition found = scope.resolve(confined(written));
    if (!kind.isInstance(found)) {
      throw written
          .place()
          .error("'" + written.name() + "' is a " + found.noun(), help.apply(found));
    }
    return found;
  }

  private Scope drop(SchemaStatement.Drop drop) {
    Reference written = drop.name();
    if (drop.ifExists() && scope.find(confined(written)).isEmpty()) {
      return scope;
    }
    Definition found =
        target(written, drop.kind(), other -> "write DROP " + Ascii.toUpperCase(other.noun()));
    Schema rest = written.place().check(() -> schema.without(found.name()));
    for (NamedQuery query :
        found instanceof NamedQuery ? List.<NamedQuery>of() : rest.all(NamedQuery.class)) {
      if (namesIn(query).contains(found.name())) {
        throw written
            .place()
            .error(
                "'"
                    + written.name()
                    + "' cannot be dropped while query '"
                    + query.name().name()
                    + "' names it",
                "drop the query first");
      }
    }
    return scope.withSchema(rest);
  }

  /** Returns all that a query names: in FROM, in a JOIN, in a rank, or to write to. */
  public static List<QualifiedName> namesIn(NamedQuery query) {
    Statement statement = ScriptParser.statementOf(query);
    Stream<Reference> tables =
        statement instanceof Statement.Write write
            ? Stream.concat(
                Stream.of(write.family()),
                Stream.ofNullable(write.select()).flatMap(each -> each.tables().stream()))
            : ((Select) statement).tables().stream();
    return tables
        .map(
            table ->
                new QualifiedName(
                    requireNonNullElse(table.keyspace(), query.from().keyspace()), table.name()))
        .toList();
  }
}
