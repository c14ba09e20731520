package dev.colonnade.ddl.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.grammar.ColonnadeParser.AliasContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.AroundContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.CommonContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.FileContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.JoinContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.JoinedContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.LimitContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ReferenceContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SelectContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SelectorContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SetOperatorContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SourceContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.TermContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.operator.SetOperator;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Turns the parse of a SELECT into its node. Its parts are built in the order of the text. */
final class SelectBuilder {
  /** A row passes through each in turn, on the stack. */
  private static final int MOST_JOINS = 64;

  private static final int MOST_NAMES = 500;

  private final Terms terms;
  private final ExpressionBuilder expressions;

  /** The names that WITH has given, here and further out. */
  private final List<Name> named = new ArrayList<>();

  SelectBuilder(Terms terms) {
    this.terms = terms;
    this.expressions = new ExpressionBuilder(terms, this::select);
  }

  /** Returns what builds expressions, whose subqueries this builds. */
  ExpressionBuilder expressions() {
    return expressions;
  }

  Select select(SelectContext node) {
    int outer = named.size();
    List<Select.Named> with = new ArrayList<>();
    for (CommonContext each : node.common()) {
      Identifier name = terms.identifier(each.name());
      if (named.size() == MOST_NAMES) {
        throw name.place()
            .error(
                "WITH gives at most " + MOST_NAMES + " names",
                "store some of them with INSERT … SELECT");
      }
      if (named.subList(outer, named.size()).contains(name.name())) {
        throw name.place().error("'" + name + "' is given twice by WITH", "rename one");
      }
      with.add(
          new Select.Named(
              name, terms.identifiers(each.names()), select(each.subquery().select())));
      named.add(name.name());
    }
    Select body = compound(node);
    boolean isEnded =
        !body.with().isEmpty()
            || !body.orderBy().isEmpty()
            || !body.limits().equals(Select.Limits.NONE);
    List<Select.Ordering> order = expressions.orderings(node.orderBy());
    Select.Limits limits = limits(node);
    named.subList(outer, named.size()).clear();
    boolean filters = node.FILTERING() != null || body.allowsFiltering();
    if (isEnded && with.isEmpty() && order.isEmpty() && limits.equals(Select.Limits.NONE)) {
      return body.withFiltering(filters);
    }
    Select plain = isEnded ? allOf(new From.Derived(body, null, List.of()), body.place()) : body;
    return new Select(
        List.copyOf(with),
        plain.distinct(),
        plain.selectors(),
        plain.source(),
        plain.where(),
        plain.groupBy(),
        plain.having(),
        order,
        limits,
        filters,
        terms.place(node));
  }

  /** INTERSECT binds more tightly than UNION and EXCEPT. */
  private Select compound(SelectContext node) {
    List<TermContext> operands = node.term();
    List<SetOperatorContext> operators = node.setOperator();
    List<Select> factors = new ArrayList<>(List.of(term(operands.get(0))));
    List<SetOperatorContext> between = new ArrayList<>();
    List<Select> products = new ArrayList<>();
    List<SetOperatorContext> loose = new ArrayList<>();
    for (int i = 0; i < operators.size(); i++) {
      if (operators.get(i).INTERSECT() == null) {
        products.add(chain(factors, between));
        loose.add(operators.get(i));
        factors.clear();
        between.clear();
      } else {
        between.add(operators.get(i));
      }
      factors.add(term(operands.get(i + 1)));
    }
    products.add(chain(factors, between));
    return chain(products, loose);
  }

  /** A run of one operator makes one node, so that only a change of operator nests. */
  private Select chain(List<Select> operands, List<SetOperatorContext> operators) {
    Select result = operands.get(0);
    for (int start = 0, end, depth = 1; start < operators.size(); start = end, depth++) {
      SetOperatorContext first = operators.get(start);
      if (depth > Values.MAX_DEPTH) {
        throw terms
            .place(first)
            .error(
                "the set operator changes more than " + Values.MAX_DEPTH + " times in one SELECT",
                "put the SELECTs with the same operator together");
      }
      end = start + 1;
      while (end < operators.size() && areSame(first, operators.get(end))) {
        end++;
      }
      List<Select> run =
          Lists.newArrayList(
              Iterables.concat(List.of(result), operands.subList(start + 1, end + 1)));
      Place place = result.place();
      result =
          allOf(
              new From.Compound(
                  SetOperator.valueOf(Ascii.toUpperCase(first.kind.getText())),
                  first.ALL() != null,
                  List.copyOf(run)),
              new Place(place.source(), place.start(), operands.get(end).place().end()));
    }
    return result;
  }

  private static boolean areSame(SetOperatorContext a, SetOperatorContext b) {
    return a.kind.getType() == b.kind.getType() && (a.ALL() == null) == (b.ALL() == null);
  }

  private static Select allOf(From source, Place place) {
    return Select.of(
        List.of(new Select.Selector(new Expression.Star(null, place), null)),
        source,
        List.of(),
        List.of(),
        List.of(),
        place);
  }

  private Select term(TermContext node) {
    if (node.subquery() != null) {
      return select(node.subquery().select());
    }
    List<Select.Selector> selectors = node.selector().stream().map(this::selector).toList();
    From source = null;
    for (JoinedContext each : node.joined()) {
      From next = joined(each);
      source = source == null ? next : join(From.Join.Kind.COMMA, source, next, each, null);
    }
    return new Select(
        List.of(),
        node.DISTINCT() != null,
        selectors,
        source,
        expressions.where(node.where()),
        expressions.expressions(node.expressions()),
        expressions.conjuncts(node.having),
        List.of(),
        Select.Limits.NONE,
        false,
        terms.place(node));
  }

  private Select.Selector selector(SelectorContext node) {
    return new Select.Selector(
        node.expression() != null
            ? expressions.expression(node.expression())
            : new Expression.Star(
                node.qualifier == null ? null : terms.identifier(node.qualifier).name(),
                terms.place(node)),
        aliasOf(node.alias()));
  }

  private From joined(JoinedContext node) {
    From result = source(node.source());
    for (JoinContext each : node.join()) {
      From.Join.Kind kind =
          each.side != null
              ? From.Join.Kind.valueOf(Ascii.toUpperCase(each.side.getText()))
              : each.CROSS() != null ? From.Join.Kind.CROSS : From.Join.Kind.INNER;
      result = join(kind, result, source(each.source()), each.source(), each);
    }
    return result;
  }

  private From join(
      From.Join.Kind kind,
      From left,
      From right,
      ParserRuleContext written,
      @Nullable JoinContext node) {
    From join =
        new From.Join(
            kind,
            left,
            right,
            terms.identifiers(node == null ? null : node.names()),
            expressions.conjuncts(node == null ? null : node.expression()));
    if (join.parts().filter(From.Join.class::isInstance).count() > MOST_JOINS) {
      throw terms
          .place(written)
          .error("a SELECT has at most " + MOST_JOINS + " JOINs", "split it up");
    }
    return join;
  }

  private From source(SourceContext node) {
    Identifier alias = aliasOf(node.alias());
    if (alias != null
        && node.alias().AS() == null
        && Ascii.equalsIgnoreCase(node.alias().getText(), "natural")) {
      throw alias
          .place()
          .error("there is no NATURAL JOIN", "write JOIN … USING, with the fields that both have");
    } else if (node.joined() != null) {
      return joined(node.joined());
    } else if (node.subquery() != null) {
      return new From.Derived(
          select(node.subquery().select()), alias, terms.identifiers(node.names()));
    } else if (node.expression() != null) {
      return new From.Unnest(
          expressions.expression(node.expression()), alias, terms.identifiers(node.names()));
    }
    Reference table = tableOf(node.reference(), node.file());
    return table.file() == null && table.keyspace() == null && named.contains(table.name())
        ? new From.Common(new Identifier(table.name(), table.place()), alias)
        : new From.Table(table, alias);
  }

  Reference tableOf(ReferenceContext name, @Nullable FileContext node) {
    if (node == null) {
      return terms.reference(name);
    }
    Reference.File file =
        new Reference.File(terms.text(node.getStart()), terms.settings(node.settings()));
    return new Reference(
        null, Reference.File.stemOf(file.path().text()), file, file.path().place());
  }

  private @Nullable Identifier aliasOf(@Nullable AliasContext node) {
    return node == null ? null : terms.identifier(node.getStop());
  }

  private Select.Limits limits(SelectContext node) {
    Select.Limit perRow = limit(node.perRow);
    AroundContext around = node.around();
    return around != null
        ? new Select.Limits(
            perRow,
            new Select.Limit(terms.count(around.count()), /* withTies= */ false),
            null,
            expressions.conjuncts(around.expression()))
        : new Select.Limits(
            perRow,
            limit(node.total),
            node.offset == null ? null : terms.count(node.offset),
            List.of());
  }

  private Select.@Nullable Limit limit(@Nullable LimitContext node) {
    return node == null ? null : new Select.Limit(terms.count(node.count()), node.TIES() != null);
  }
}
