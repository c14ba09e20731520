package dev.colonnade.cql;

import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.cql.grammar.CqlParser.AssignmentContext;
import dev.colonnade.cql.grammar.CqlParser.AttributeContext;
import dev.colonnade.cql.grammar.CqlParser.BatchContext;
import dev.colonnade.cql.grammar.CqlParser.ConditionsContext;
import dev.colonnade.cql.grammar.CqlParser.DeleteContext;
import dev.colonnade.cql.grammar.CqlParser.InsertContext;
import dev.colonnade.cql.grammar.CqlParser.ReferenceContext;
import dev.colonnade.cql.grammar.CqlParser.SelectContext;
import dev.colonnade.cql.grammar.CqlParser.TruncateContext;
import dev.colonnade.cql.grammar.CqlParser.UpdateContext;
import dev.colonnade.cql.grammar.CqlParser.UsingContext;
import dev.colonnade.cql.grammar.CqlParser.WriteContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads SELECTs and writes against the schema, and has them judged. */
record DataStatements(CqlSchema schema, TermReader outer, ErrorCollector errors) {
  Effect select(SelectContext context) {
    CqlTable table = schema.table(outer.reference(context.reference()));
    CqlKeyspace keyspace = schema.peek(table.keyspace());
    TermReader reader = outer.in(keyspace);
    if (context.BYPASS() != null) {
      errors.note(
          Refusal.notJudged(reader.place(context.BYPASS()), "BYPASS CACHE is for ScyllaDB"));
    }
    Map<Integer, Term> using = using(context.using());
    if (!using.isEmpty()) {
      throw Refusal.invalid(
          reader.place(context.using()), "a SELECT takes no TTL or TIMESTAMP", "take it out");
    }
    CqlSelect select =
        new CqlSelect(
            table,
            context.selector().stream()
                .map(
                    each ->
                        new CqlSelect.Selector(
                            reader.term(each.term()),
                            each.name() == null ? null : reader.name(each.name())))
                .toList(),
            context.DISTINCT() != null,
            reader.where(context.where()),
            reader.terms(context.terms()),
            context.ordering().stream()
                .map(
                    each ->
                        new CqlSelect.Ordering(
                            reader.name(each.name()),
                            each.DESC() != null,
                            each.term() == null ? null : reader.term(each.term())))
                .toList(),
            context.perPartition == null ? null : reader.operand(context.perPartition),
            context.limit == null ? null : reader.operand(context.limit),
            context.ALLOW() != null,
            reader.place(context));
    return SelectRules.judge(select, keyspace);
  }

  Effect truncate(TruncateContext context) {
    if (!using(context.using()).isEmpty()) {
      throw Refusal.invalid(
          outer.place(context.using()), "a TRUNCATE takes no TTL or TIMESTAMP", "take it out");
    }
    WriteRules.checkWritable(
        schema.table(outer.reference(context.reference())), outer.place(context));
    return new Effect.None();
  }

  Effect batch(BatchContext context) {
    List<CqlWrite> writes = context.write().stream().map(this::write).toList();
    Map<Integer, Term> using = using(context.using());
    BatchRules.Kind kind =
        context.UNLOGGED() != null
            ? BatchRules.Kind.UNLOGGED
            : context.COUNTER() != null ? BatchRules.Kind.COUNTER : BatchRules.Kind.LOGGED;
    BatchRules.judge(kind, writes, using.get(CqlParser.TTL), using.get(CqlParser.TIMESTAMP));
    return new Effect.Writes(writes, /* isBatch= */ true);
  }

  CqlWrite write(WriteContext context) {
    CqlTable table =
        schema.table(
            outer.reference(
                context
                    .getChild(ParserRuleContext.class, 0)
                    .getRuleContext(ReferenceContext.class, 0)));
    CqlKeyspace keyspace = schema.peek(table.keyspace());
    TermReader reader = outer.in(keyspace);
    CqlWrite write =
        context.insert() != null
            ? insert(context.insert(), table, reader)
            : context.update() != null
                ? update(context.update(), table, reader)
                : delete(context.delete(), table, reader);
    WriteRules.judge(write, keyspace);
    return write;
  }

  private CqlWrite insert(InsertContext context, CqlTable table, TermReader reader) {
    Place place = reader.place(context);
    Map<CqlName, Term> row =
        context.JSON() != null
            ? JsonRow.read(reader.operand(context.operand()), table)
            : rowOf(reader.names(context.name()), reader.terms(context.terms()), place);
    List<Relation> key = new ArrayList<>();
    List<CqlWrite.Change> changes = new ArrayList<>();
    row.forEach(
        (name, value) -> {
          if (table.column(name).isKey()) {
            key.add(
                new Relation(
                    new Term.ColumnName(name), Operator.EQ, List.of(value), value.place()));
          } else {
            changes.add(new CqlWrite.Change(new Term.ColumnName(name), CqlWrite.Action.SET, value));
          }
        });
    Map<Integer, Term> using = using(context.using());
    return new CqlWrite(
        CqlWrite.Verb.INSERT,
        table,
        changes,
        key,
        List.of(),
        context.ifNotExists() != null,
        using.get(CqlParser.TTL),
        using.get(CqlParser.TIMESTAMP),
        place);
  }

  private static Map<CqlName, Term> rowOf(List<CqlName> names, List<Term> values, Place place) {
    if (names.size() != values.size()) {
      throw Refusal.invalid(
          place,
          "it names "
              + Wording.count(names.size(), "column")
              + " and gives "
              + Wording.count(values.size(), "value"),
          "give one value for each column");
    }
    Map<CqlName, Term> row = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      if (row.put(names.get(i), values.get(i)) != null) {
        throw Refusal.invalid(
            names.get(i).place(), names.get(i).cited() + " is named twice", "keep one");
      }
    }
    return row;
  }

  private CqlWrite update(UpdateContext context, CqlTable table, TermReader reader) {
    Map<Integer, Term> using = using(context.using());
    return new CqlWrite(
        CqlWrite.Verb.UPDATE,
        table,
        context.assignment().stream().map(each -> change(each, reader)).toList(),
        reader.where(context.where()),
        conditions(context.conditions(), reader),
        context.conditions() != null,
        using.get(CqlParser.TTL),
        using.get(CqlParser.TIMESTAMP),
        reader.place(context));
  }

  private static CqlWrite.Change change(AssignmentContext context, TermReader reader) {
    Term target = reader.operand(context.operand());
    Term value = reader.term(context.term());
    Predicate<Term> isTarget = term -> target instanceof Term.ColumnName && term.equals(target);
    if (context.NUMBER() != null) {
      Term step = TermReader.constant(context.NUMBER().getSymbol(), reader.place(context.NUMBER()));
      if (!isTarget.test(value) || !step.toString().startsWith("-")) {
        throw Refusal.invalid(
            step.place(),
            "unexpected '" + Wording.excerpt(step.toString()) + "'",
            "put a comma between assignments");
      }
      return new CqlWrite.Change(target, CqlWrite.Action.ADD, step);
    } else if (context.EQ() == null) {
      if (!(target instanceof Term.ColumnName)) {
        throw Refusal.invalid(
            target.place(), "only a whole column can be added to", "set this with =");
      }
      return new CqlWrite.Change(
          target, context.PLUS_EQ() != null ? CqlWrite.Action.ADD : CqlWrite.Action.REMOVE, value);
    } else if (value instanceof Term.Arithmetic sum && !sum.signs().isEmpty()) {
      List<Term> parts = sum.parts();
      List<String> signs = sum.signs();
      if (isTarget.test(parts.get(0)) && Set.of("+", "-").contains(signs.get(0))) {
        Term rest =
            parts.size() == 2
                ? parts.get(1)
                : new Term.Arithmetic(
                    parts.subList(1, parts.size()), signs.subList(1, signs.size()), sum.place());
        return new CqlWrite.Change(
            target, signs.get(0).equals("+") ? CqlWrite.Action.ADD : CqlWrite.Action.REMOVE, rest);
      } else if (signs.equals(List.of("+")) && isTarget.test(parts.get(1))) {
        return new CqlWrite.Change(target, CqlWrite.Action.PREPEND, parts.get(0));
      }
    }
    return new CqlWrite.Change(target, CqlWrite.Action.SET, value);
  }

  private CqlWrite delete(DeleteContext context, CqlTable table, TermReader reader) {
    Map<Integer, Term> using = using(context.using());
    if (using.containsKey(CqlParser.TTL)) {
      throw Refusal.invalid(reader.place(context.using()), "a DELETE takes no TTL", "take it out");
    }
    return new CqlWrite(
        CqlWrite.Verb.DELETE,
        table,
        context.operand().stream()
            .map(each -> new CqlWrite.Change(reader.operand(each), CqlWrite.Action.DELETE, null))
            .toList(),
        reader.where(context.where()),
        conditions(context.conditions(), reader),
        context.conditions() != null,
        null,
        using.get(CqlParser.TIMESTAMP),
        reader.place(context));
  }

  private static List<Relation> conditions(@Nullable ConditionsContext context, TermReader reader) {
    return context == null ? List.of() : reader.relations(context.relation(), List.of());
  }

  /** Returns the TTL and the TIMESTAMP, under the types of those tokens. */
  private Map<Integer, Term> using(@Nullable UsingContext context) {
    Map<Integer, Term> attributes = new HashMap<>();
    for (AttributeContext each :
        context == null ? List.<AttributeContext>of() : context.attribute()) {
      if (each.TIMEOUT() != null) {
        errors.note(Refusal.notJudged(outer.place(each), "USING TIMEOUT is for ScyllaDB"));
      } else {
        attributes.put(each.what.getType(), outer.operand(each.operand()));
      }
    }
    return attributes;
  }
}
