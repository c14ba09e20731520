package dev.colonnade.ddl.bind;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.syntax.ParsedStatement;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Elements;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement takes for one {@code ?} or {@code :name}.
 *
 * @param name its own, or that of the field that it is for; or null
 * @param isList whether it is any number of such values, as after IN
 */
public record StatementParameter(
    @Nullable Name name, FieldType type, boolean isList, boolean takesNull) {
  /**
   * Returns those of a SELECT or a write, in order.
   *
   * @throws ScriptException if it makes no sense
   */
  public static List<StatementParameter> allOf(ParsedStatement parsed, Scope scope) {
    Map<Integer, StatementParameter> found = new HashMap<>();
    Select select =
        parsed.statement() instanceof Statement.Write write
            ? write.select()
            : (Select) parsed.statement();
    if (parsed.statement() instanceof Statement.Write write) {
      noteWrite(write, scope.schemaOf(write.family()), found);
    }
    if (select != null) {
      BoundSelect.of(select, scope).inputs().parameters.forEach(found::putIfAbsent);
      select
          .selects()
          .flatMap(each -> Stream.of(each.limits().total(), each.limits().perRow()))
          .filter(Objects::nonNull)
          .forEach(limit -> noteCount(limit.count(), "limit", found));
      select.selects().forEach(each -> noteCount(each.limits().offset(), "offset", found));
    }
    return IntStream.range(0, parsed.parameters())
        .mapToObj(
            i ->
                found
                    .getOrDefault(i, new StatementParameter(null, Types.ANY, false, true))
                    .named(Iterables.get(parsed.names(), i, null)))
        .toList();
  }

  private StatementParameter named(@Nullable Name own) {
    return own == null ? this : new StatementParameter(own, type, isList, takesNull);
  }

  private static void noteWrite(
      Statement.Write write, FamilySchema family, Map<Integer, StatementParameter> found) {
    if (write instanceof Statement.Insert insert) {
      List<Field> fields =
          insert.fields().isEmpty()
              ? family.fields()
              : insert.fields().stream().map(each -> family.field(each.name())).toList();
      List<Field> named =
          fields.stream().filter(field -> !field.equals(FamilySchema.EXTRAS)).toList();
      insert
          .rows()
          .forEach(
              row ->
                  Streams.forEachPair(
                      row.values().stream(),
                      named.stream(),
                      (value, field) -> noteField(value, field, found)));
    }
    Statement.Using using =
        write instanceof Statement.Insert insert
            ? insert.using()
            : write instanceof Statement.Delete delete ? delete.using() : null;
    if (using != null) {
      noteCount(using.ttl(), "ttl", found);
      noteCount(using.timestamp(), "timestamp", found);
    }
    BoundWrite bound = BoundWrite.of(write, family);
    List<Statement.Assignment> assignments =
        write instanceof Statement.Update update
            ? update.assignments()
            : write instanceof Statement.Insert insert && insert.onConflict() != null
                ? insert.onConflict().assignments()
                : List.of();
    assignments.forEach(each -> noteField(each.value(), family.field(each.field().name()), found));
    bound.inputs().parameters.forEach(found::putIfAbsent);
  }

  private static void noteCount(
      @Nullable Literal count, String name, Map<Integer, StatementParameter> found) {
    if (count instanceof Literal.Parameter parameter) {
      found.put(
          parameter.index(), new StatementParameter(Name.of(name), Types.BIGINT, false, false));
    }
  }

  private static void noteField(
      Expression value, Field field, Map<Integer, StatementParameter> found) {
    if (value instanceof Literal literal) {
      note(
          literal,
          new StatementParameter(field.name(), field.type(), false, field.nullable()),
          found);
    }
  }

  /** Notes the parameters in a literal that a binder reads in some way. */
  static void note(
      Literal literal,
      FieldType type,
      Inputs.Reader reading,
      Map<Integer, StatementParameter> found) {
    Inputs.Reader each = reading instanceof Readings.AsList list ? list.element() : reading;
    Name field =
        each instanceof Readings.AsComparand comparand
            ? comparand.field()
            : each instanceof Readings.As as ? as.field() : null;
    note(
        literal,
        new StatementParameter(
            field,
            each instanceof Readings.AsComparand comparand ? comparand.order().type() : type,
            reading instanceof Readings.AsList,
            false),
        found);
  }

  private static void note(
      Literal literal, StatementParameter whole, Map<Integer, StatementParameter> found) {
    Optional<Elements> inside = whole.type.elements();
    FieldType values = whole.isList ? whole.type : inside.map(Elements::values).orElse(Types.ANY);
    if (literal instanceof Literal.Parameter parameter) {
      found.putIfAbsent(parameter.index(), whole);
    } else if (literal instanceof Literal.Sequence sequence) {
      sequence
          .elements()
          .forEach(
              each -> note(each, new StatementParameter(whole.name, values, false, false), found));
    } else if (literal instanceof Literal.Mapping mapping) {
      FieldType keys = inside.map(Elements::keys).orElse(values);
      for (int i = 0; i < mapping.keysAndValues().size(); i++) {
        note(
            mapping.keysAndValues().get(i),
            new StatementParameter(whole.name, i % 2 == 0 ? keys : values, false, false),
            found);
      }
    }
  }
}
