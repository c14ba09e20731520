package dev.colonnade.cql;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.cql.grammar.CqlParser.CallContext;
import dev.colonnade.cql.grammar.CqlParser.EntryContext;
import dev.colonnade.cql.grammar.CqlParser.FactorContext;
import dev.colonnade.cql.grammar.CqlParser.MarkerContext;
import dev.colonnade.cql.grammar.CqlParser.NameContext;
import dev.colonnade.cql.grammar.CqlParser.OperandContext;
import dev.colonnade.cql.grammar.CqlParser.PrimaryContext;
import dev.colonnade.cql.grammar.CqlParser.ReferenceContext;
import dev.colonnade.cql.grammar.CqlParser.RelationContext;
import dev.colonnade.cql.grammar.CqlParser.SuffixContext;
import dev.colonnade.cql.grammar.CqlParser.TermContext;
import dev.colonnade.cql.grammar.CqlParser.TermsContext;
import dev.colonnade.cql.grammar.CqlParser.TestContext;
import dev.colonnade.cql.grammar.CqlParser.TypeContext;
import dev.colonnade.cql.grammar.CqlParser.WhereContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns the parse of names, types, terms and relations into their records. */
final class TermReader {
  private final Source source;
  private final ErrorCollector errors;

  /** Where user types are found. */
  private final CqlKeyspace keyspace;

  TermReader(Source source, CqlKeyspace keyspace, ErrorCollector errors) {
    this.source = source;
    this.keyspace = keyspace;
    this.errors = errors;
  }

  TermReader in(CqlKeyspace other) {
    return new TermReader(source, other, errors);
  }

  Place place(ParserRuleContext context) {
    return new Place(source, context.start.getStartIndex(), context.stop.getStopIndex() + 1);
  }

  Place place(TerminalNode node) {
    return new Place(source, node.getSymbol().getStartIndex(), node.getSymbol().getStopIndex() + 1);
  }

  CqlName name(NameContext context) {
    CqlName name = CqlName.parse(context.start.getText(), place(context));
    if (name.stored().isEmpty()) {
      throw Refusal.invalid(
          name.place(),
          "this name is empty",
          "text goes in single quotes, and a name in double quotes");
    }
    return name;
  }

  List<CqlName> names(List<NameContext> contexts) {
    return contexts.stream().map(this::name).toList();
  }

  CqlReference reference(ReferenceContext context) {
    List<CqlName> names = names(context.name());
    return new CqlReference(names.size() == 2 ? names.get(0) : null, Iterables.getLast(names));
  }

  CqlType type(TypeContext context) {
    return new TypeReader(this, keyspace, errors).read(context);
  }

  static String unquote(String text) {
    return text.startsWith("$$")
        ? text.substring(2, text.length() - 2)
        : text.substring(1, text.length() - 1).replace("''", "'");
  }

  List<Term> terms(@Nullable TermsContext context) {
    return context == null ? List.of() : context.term().stream().map(this::term).toList();
  }

  Term term(TermContext context) {
    List<Term> factors = context.factor().stream().map(this::factor).toList();
    return factors.size() == 1
        ? factors.get(0)
        : new Term.Arithmetic(
            factors, context.signs.stream().map(Token::getText).toList(), place(context));
  }

  private Term factor(FactorContext context) {
    Term value = operand(context.operand());
    if (context.type() != null) {
      value = new Term.Typed(value, type(context.type()), /* converts= */ false, place(context));
    }
    if (context.MINUS() == null) {
      return value;
    }
    // The lexer takes a duration such as P1D for a word, and so leaves its sign apart.
    return value instanceof Term.Constant duration
            && duration.form() == Term.Constant.Form.DURATION
            && duration.text().startsWith("P")
        ? new Term.Constant(duration.form(), "-" + duration.text(), place(context))
        : new Term.Arithmetic(List.of(value), List.of(), place(context));
  }

  Term operand(OperandContext context) {
    Term term = primary(context.primary());
    List<SuffixContext> suffixes = context.suffix();
    if (suffixes.size() > Values.MAX_DEPTH) {
      throw CqlSyntaxErrors.tooDeep(term.place());
    }
    for (SuffixContext suffix : suffixes) {
      Place place = new Place(source, term.place().start(), place(suffix).end());
      if (suffix.name() != null) {
        term = new Term.Member(term, name(suffix.name()), place);
      } else if (suffix.term().isEmpty()) {
        throw Refusal.invalid(
            place, "these brackets choose nothing", "put a key or an index in them");
      } else {
        term =
            new Term.Element(
                term,
                suffix.term().stream().map(this::term).toList(),
                suffix.RANGE() != null,
                place);
      }
    }
    return term;
  }

  private Term primary(PrimaryContext context) {
    Place place = place(context);
    if (context.constant != null) {
      return constant(context.constant, place);
    } else if (context.bracket != null) {
      return switch (context.bracket.getType()) {
        case CqlParser.LPAREN ->
            new Term.Sequence(CqlType.Kind.TUPLE, terms(context.terms()), place);
        case CqlParser.LBRACKET ->
            new Term.Sequence(CqlType.Kind.LIST, terms(context.terms()), place);
        default -> braces(context.entry(), place);
      };
    } else if (context.name() != null) {
      return new Term.ColumnName(name(context.name()));
    } else if (context.marker() != null) {
      return marker(context.marker());
    }
    return context.call() != null
        ? call(context.call())
        : new Term.Typed(term(context.term()), type(context.type()), /* converts= */ true, place);
  }

  static Term.Constant constant(Token token, Place place) {
    String text = token.getText();
    Term.Constant.Form form =
        switch (token.getType()) {
          case CqlParser.STRING -> Term.Constant.Form.STRING;
          case CqlParser.NUMBER ->
              CharMatcher.anyOf(".eE").matchesAnyOf(text)
                  ? Term.Constant.Form.FLOAT
                  : Term.Constant.Form.INTEGER;
          case CqlParser.BOOLEAN -> Term.Constant.Form.BOOLEAN;
          case CqlParser.UUID -> Term.Constant.Form.UUID;
          case CqlParser.HEX -> Term.Constant.Form.HEX;
          case CqlParser.DURATION -> Term.Constant.Form.DURATION;
          case CqlParser.NULL -> Term.Constant.Form.NULL;
          default -> Term.Constant.Form.FLOAT;
        };
    return new Term.Constant(form, form == Term.Constant.Form.STRING ? unquote(text) : text, place);
  }

  private Term marker(MarkerContext context) {
    return new Term.Marker(context.name() == null ? null : name(context.name()), place(context));
  }

  Term.Call call(CallContext context) {
    Place place = place(context);
    CqlReference function =
        context.reference() == null
            ? new CqlReference(null, CqlName.of("token", place))
            : reference(context.reference());
    if (context.STAR() != null && !function.name().stored().equals("count")) {
      throw Refusal.invalid(place, "only count takes *", "name a column");
    }
    List<Term> arguments =
        context.STAR() == null
            ? terms(context.terms())
            : List.of(new Term.Constant(Term.Constant.Form.INTEGER, "1", place));
    return new Term.Call(function.keyspace(), function.name(), arguments, place);
  }

  private Term braces(List<EntryContext> entries, Place place) {
    List<Term> keys = entries.stream().map(entry -> term(entry.term(0))).toList();
    List<Term> values =
        entries.stream()
            .filter(entry -> entry.COLON() != null)
            .map(entry -> term(entry.term(1)))
            .toList();
    if (values.isEmpty()) {
      return new Term.Sequence(CqlType.Kind.SET, keys, place);
    } else if (values.size() < keys.size()) {
      throw Refusal.invalid(
          place, "a key in these braces has no value", "write a map as {'a': 1, 'b': 2}");
    }
    return new Term.Entries(keys, values, place);
  }

  List<Relation> where(@Nullable WhereContext context) {
    return context == null ? List.of() : relations(context.relation(), context.OR());
  }

  List<Relation> relations(List<RelationContext> contexts, List<TerminalNode> ors) {
    if (!ors.isEmpty()) {
      throw Refusal.invalid(
          place(ors.get(0)),
          "CQL has no OR",
          "use IN for several values of one column, or send several statements");
    }
    List<Relation> relations = new ArrayList<>();
    for (RelationContext context : contexts) {
      if (context.test() != null) {
        relations.add(relation(operand(context.operand()), context.test(), place(context)));
      } else if (context.call() == null) {
        if (context.relation().size() > 1 && context.OR().isEmpty()) {
          throw Refusal.invalid(place(context), "brackets cannot group relations", "take them out");
        }
        relations.addAll(relations(context.relation(), context.OR()));
      } else if (call(context.call()).function().stored().equals("expr")) {
        throw Refusal.notJudged(place(context), "only its custom index can read this expression");
      } else {
        throw Refusal.invalid(
            place(context), "this call is compared with nothing", "test a column with =, < or IN");
      }
    }
    return relations;
  }

  private Relation relation(Term subject, TestContext test, Place place) {
    List<Term> values = test.term().stream().map(this::term).toList();
    if (test.BETWEEN() != null) {
      String range = subject + " >= " + values.get(0) + " AND " + subject + " <= " + values.get(1);
      throw Refusal.invalid(place, "Cassandra 5.0 has no BETWEEN", "test each end, with >= and <=")
          .correctedTo(range);
    } else if (test.IS() != null) {
      if (test.NOT() == null) {
        throw Refusal.invalid(
            place,
            "CQL has no IS NULL",
            "no index holds what is absent: filter in the client; in an IF, write = NULL");
      }
      return new Relation(subject, Operator.IS_NOT_NULL, List.of(), place);
    } else if (test.NOT() != null) {
      throw Refusal.invalid(
          place, "Cassandra 5.0 has no NOT IN or NOT CONTAINS", "filter in the client");
    } else if (test.marker() != null) {
      return new Relation(subject, Operator.IN_MARKER, List.of(marker(test.marker())), place);
    } else if (test.IN() != null) {
      List<Term> choices = terms(test.terms());
      return new Relation(
          subject,
          choices.size() == 1 && !(subject instanceof Term.Element) ? Operator.EQ : Operator.IN,
          choices,
          place);
    } else if (test.CONTAINS() != null) {
      return new Relation(
          subject, test.KEY() == null ? Operator.CONTAINS : Operator.CONTAINS_KEY, values, place);
    }
    String sign = Ascii.toUpperCase(test.sign.getText());
    return new Relation(
        subject,
        Stream.of(Operator.values())
            .filter(each -> each.toString().equals(sign))
            .findFirst()
            .orElseThrow(),
        values,
        place);
  }
}
