package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Alteration;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.FormerNames;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Works out what an ALTER makes of a schema. The views and queries of the family follow it. */
final class FamilyAlteration {
  private final Scope before;
  private final QualifiedName oldName;
  private final FamilySchema family;
  private final Place place;

  /**
   * The new names of fields, for the family and for each view that rests on it; by the old names of
   * those.
   */
  private final Map<QualifiedName, Map<Name, Name>> renames = new HashMap<>();

  /** All but the queries, which may name anything. */
  private Schema tables = Schema.empty();

  private FamilyAlteration(
      Scope before, FamilySchema old, FamilySchema family, Map<Name, Name> fields, Place place) {
    this.before = before;
    this.oldName = old.name();
    this.family = family;
    this.place = place;
    renames.put(oldName, fields);
  }

  static Schema of(Scope scope, FamilySchema old, SchemaStatement.AlterFamily alter) {
    Alteration change = alter.change();
    Place place = alter.name().place();
    FamilySchema family = place.check(() -> change.of(old));
    if (change instanceof Alteration.RenameFamily rename) {
      Reference name = rename.name();
      family =
          family.named(
              scope.qualify(
                  name.keyspace() == null ? name.in(old.name().keyspace()) : name, Schema.MAIN));
      if (scope.schema().find(family.name()).isPresent()) {
        throw name.place()
            .error("something is named '" + name.name() + "' already", "choose another name");
      }
    }
    return new FamilyAlteration(scope, old, family, change.renamesIn(old), place).schema();
  }

  private Schema schema() {
    Schema old = before.schema();
    old.keyspaces().forEach(each -> tables = tables.withKeyspace(each));
    Schema schema = tables;
    for (Definition each : old.definitions()) {
      if (each instanceof FamilySchema) {
        tables = tables.with(each.name().equals(oldName) ? family : each);
      } else if (each instanceof ViewSchema view) {
        tables = blaming(view, () -> tables.with(follow(view)));
      }
    }
    for (Definition each : old.definitions()) {
      boolean isAltered = each.name().equals(oldName);
      Definition next =
          each instanceof NamedQuery query
              ? blaming(query, () -> follow(query))
              : isAltered ? family : tables.find(each.name()).orElseThrow();
      FormerNames was = old.formerNamesOf(each.name());
      schema = schema.with(next).withFormerNames(next.name(), isAltered ? extended(was) : was);
    }
    return schema;
  }

  /** So a file that creates a family and then alters it can be applied to a store at any stage. */
  private FormerNames extended(FormerNames was) {
    Map<Name, List<Name>> fields = new LinkedHashMap<>(was.fields());
    requireNonNull(renames.get(oldName))
        .forEach(
            (from, to) ->
                fields.put(
                    to, startingWith(from, requireNonNullElse(fields.remove(from), List.of()))));
    fields.keySet().retainAll(family.fieldNames());
    return new FormerNames(
        family.name().equals(oldName) ? was.family() : startingWith(oldName, was.family()), fields);
  }

  private static <T> List<T> startingWith(T first, List<T> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).distinct().toList();
  }

  private <T> T blaming(Definition dependent, Supplier<T> work) {
    try {
      return work.get();
    } catch (InvalidInputException e) {
      throw place.error(
          dependent.noun() + " '" + dependent.name().name() + "' could not follow: " + e.problem(),
          "first DROP "
              + Ascii.toUpperCase(dependent.noun())
              + " "
              + Printer.print(dependent.name(), before.keyspace())
              + ", and CREATE it as it is to be afterwards; 'colonnade apply' changes both at"
              + " once");
    }
  }

  private QualifiedName newNameOf(QualifiedName name) {
    return name.equals(oldName) ? family.name() : name;
  }

  private ViewSchema follow(ViewSchema view) {
    if (Collections.disjoint(view.sources(), renames.keySet())) {
      return view;
    } else if (view.computation() == null) {
      Map<Name, Name> fields = requireNonNull(renames.get(view.family()));
      renames.put(view.name(), fields);
      return view.withFieldNames(each -> fields.getOrDefault(each, each))
          .of(view.name(), newNameOf(view.family()));
    }
    RenamedSelect select = follow(ScriptParser.selectOf(view));
    renames.put(view.name(), select.headings());
    ViewSchema shape =
        view.withFieldNames(each -> select.headings().getOrDefault(each, each))
            .of(view.name(), view.name());
    return ViewBinder.bind(view.name(), shape, select.select(), new Scope(tables, null));
  }

  private NamedQuery follow(NamedQuery query) {
    if (Collections.disjoint(SchemaBinder.namesIn(query), renames.keySet())) {
      return query;
    }
    Statement statement = ScriptParser.statementOf(query);
    if (statement instanceof Statement.Write write) {
      return SchemaBinder.queryOf(
          query.name(), follow(write, query.from()), new Scope(tables, null));
    }
    Select select = follow((Select) statement).select();
    return new NamedQuery(
        query.name(),
        newNameOf(query.from()),
        SchemaBinder.textOf(select, new Scope(tables, null)));
  }

  /** An INSERT that goes by position gets a list of fields, if theirs change. */
  private Statement.Write follow(Statement.Write write, QualifiedName target) {
    Statement.Write listed = write;
    Map<Name, Name> fields = renames.getOrDefault(target, Map.of());
    if (write instanceof Statement.Insert insert) {
      List<Name> old = before.schema().schemaOf(target).fieldNames();
      List<Name> given =
          insert.rows().isEmpty()
              ? old
              : old.subList(0, Math.min(old.size(), insert.rows().get(0).values().size()));
      boolean keepsPlaces =
          Collections.indexOfSubList(
                  tables.schemaOf(newNameOf(target)).fieldNames(),
                  Lists.transform(given, each -> fields.getOrDefault(each, each)))
              == 0;
      listed =
          insert.with(
              keepsPlaces || !insert.fields().isEmpty()
                  ? insert.fields()
                  : Lists.transform(given, each -> new Identifier(each, insert.place())),
              insert.select() == null ? null : follow(insert.select()).select());
    }
    return listed
        .withTables(
            table ->
                table.equals(write.family())
                    ? Reference.to(newNameOf(target), table.place())
                    : table)
        .withFields(
            field ->
                new Identifier(
                    target.name().equals(field.qualifier())
                        ? newNameOf(target).name()
                        : field.qualifier(),
                    fields.getOrDefault(field.name(), field.name()),
                    field.place()));
  }

  private RenamedSelect follow(Select select) {
    return RenamedSelect.of(select, before.schema(), tables, this::newNameOf, renames);
  }
}
