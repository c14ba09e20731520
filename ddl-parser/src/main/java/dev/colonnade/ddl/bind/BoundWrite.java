package dev.colonnade.ddl.bind;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The expressions of an UPDATE, a DELETE or an ON CONFLICT DO UPDATE. Their rows have the stored
 * record and, after ON CONFLICT, the one that was to be inserted. Immutable.
 *
 * @param where finds the records
 * @param conditions must hold of each one that is changed
 */
public record BoundWrite(
    FromItem target, List<Expr> where, List<Setter> setters, List<Expr> conditions, Inputs inputs) {
  static final Name EXCLUDED = Name.of("excluded");

  /** One item after SET. {@code index} is that of the field in the value. */
  public record Setter(int index, Field field, Expr value, Place place) {}

  /**
   * Throws {@link ScriptException} if a write names a field that its family lacks, or has the wrong
   * types.
   */
  public static void check(Statement.Write write, FamilySchema family) {
    if (write instanceof Statement.Insert insert) {
      insert.fields().forEach(each -> each.place().check(() -> family.indexOf(each.name())));
      int most = insert.fields().isEmpty() ? family.fields().size() : insert.fields().size();
      for (Statement.ValueList row : insert.rows()) {
        int given = row.values().size();
        if (insert.fields().isEmpty() ? given > most && !family.format().open() : given != most) {
          throw row.place()
              .error(
                  "there are "
                      + Wording.count(given, "value")
                      + " for "
                      + Wording.count(most, "field"),
                  "give one for each");
        }
      }
    }
    var unused = of(write, family);
  }

  /**
   * Binds what a write does to a record that exists; an INSERT without ON CONFLICT has nothing to
   * bind.
   */
  public static BoundWrite of(Statement.Write write, FamilySchema family) {
    if (write instanceof Statement.Update update) {
      return of(update.family(), family, update.assignments(), update.where(), update.guard());
    } else if (write instanceof Statement.Delete delete) {
      return of(delete.family(), family, List.of(), delete.where(), delete.guard());
    }
    Statement.OnConflict action = ((Statement.Insert) write).onConflict();
    return action == null
        ? of(write.family(), family, List.of(), List.of(), null)
        : of(write.family(), family, action);
  }

  private static BoundWrite of(
      Reference name,
      FamilySchema family,
      List<Statement.Assignment> assignments,
      List<Expression> where,
      Statement.@Nullable Guard guard) {
    return of(
        namesOf(name, family), assignments, where, guard == null ? List.of() : guard.conditions());
  }

  private static BoundWrite of(Reference name, FamilySchema family, Statement.OnConflict action) {
    Namespace names = namesOf(name, family);
    names.add(
        new Identifier(EXCLUDED, name.place()),
        new FromItem(EXCLUDED, family, family, names.items().get(0).end()),
        /* isShown= */ false);
    return of(names, action.assignments(), List.of(), action.conditions());
  }

  private static Namespace namesOf(Reference name, FamilySchema family) {
    Namespace names = new Namespace(null, (mention, field) -> {});
    names.add(
        new Identifier(name.name(), name.place()),
        new FromItem(name.name(), family, family, 0),
        /* isShown= */ true);
    return names;
  }

  private static BoundWrite of(
      Namespace names,
      List<Statement.Assignment> assignments,
      List<Expression> where,
      List<Expression> conditions) {
    Binder binder = new Binder(names, new Inputs(), new IdentityHashMap<>());
    FromItem target = names.items().get(0);
    Map<Name, Setter> setters = new LinkedHashMap<>();
    for (Statement.Assignment each : assignments) {
      if (setters.put(
              each.field().name(),
              binder.within(new AfterSet(), () -> setterOf(each, target.family(), binder)))
          != null) {
        throw each.field().place().error("'" + each.field() + "' is set twice", "keep one");
      }
    }
    return new BoundWrite(
        target,
        binder.conditions(() -> "the WHERE of a write", where),
        List.copyOf(setters.values()),
        binder.conditions(() -> "the condition of a write", conditions),
        binder.inputs());
  }

  private static Setter setterOf(
      Statement.Assignment assignment, FamilySchema family, Binder binder) {
    Identifier name = assignment.field();
    Field field = name.place().check(() -> family.field(name.name()));
    int index = family.indexOf(name.name()) - family.identity().size();
    if (index < 0 || field.equals(FamilySchema.EXTRAS)) {
      throw name.place()
          .error(
              "'" + name + "' is not a field of VALUE, so it cannot be updated",
              "DELETE the record and INSERT it anew; or keep the field in VALUE, and sort by it in"
                  + " a view");
    }
    Expression written = assignment.value();
    FieldType type = field.type();
    Expr value =
        written instanceof Literal literal
            ? binder.literal(literal, type, (given, literals) -> literals.read(given, field))
            : binder.bind(written, type);
    Kind kind = value.type().kind();
    if (kind != type.kind()
        && Types.common(type, value.type()).isEmpty()
        && !(type.kind() == Kind.INSTANT && kind.isNumeric())) {
      throw written
          .place()
          .error("'" + name + "' is " + type + ", and " + Binder.describe(written, value), null);
    }
    return new Setter(index, field, value, written.place());
  }

  private record AfterSet() implements Clause {
    @Override
    public String name() {
      return "SET";
    }

    @Override
    public boolean makesIds() {
      return true;
    }
  }
}
