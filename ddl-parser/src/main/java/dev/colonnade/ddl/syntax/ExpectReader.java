package dev.colonnade.ddl.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.grammar.ColonnadeParser.AmountContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ExpectContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.FactContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.HorizonContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.NameContext;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.internal.text.Wording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Reads an EXPECT. */
final class ExpectReader {
  private ExpectReader() {}

  static SchemaStatement.Expect read(ExpectContext node, Terms terms) {
    Amount records = null;
    List<SchemaStatement.FieldFact> fields = new ArrayList<>();
    for (FactContext fact :
        node.facts().stream().flatMap(facts -> facts.fact().stream()).toList()) {
      Amount amount = fact.amount() == null ? null : amount(fact.amount(), terms);
      if (fact.field() != null) {
        fields.add(
            new SchemaStatement.FieldFact(
                terms.field(fact.field()),
                amount,
                fact.NUMBER() == null ? null : number(fact.NUMBER(), terms)));
      } else if (records != null) {
        throw terms.place(fact).error("RECORDS is given twice", "keep one");
      } else {
        records = amount;
      }
    }
    if (node.horizon().size() > 1) {
      throw terms.place(node.horizon(1)).error("FOR is given twice", "keep one");
    }
    HorizonContext horizon = Iterables.getFirst(node.horizon(), null);
    return new SchemaStatement.Expect(
        terms.reference(node.reference()),
        records,
        List.copyOf(fields),
        node.unique().stream().map(unique -> terms.identifiers(unique.names())).toList(),
        horizon == null
            ? null
            : Duration.ofSeconds(
                Math.max(
                    1,
                    Math.round(
                        number(horizon.NUMBER(), terms) * unit(horizon.unit, terms).toSeconds()))),
        terms.place(node));
  }

  private static Amount amount(AmountContext node, Terms terms) {
    return new Amount(
        number(node.NUMBER(), terms), node.unit == null ? null : unit(node.unit, terms));
  }

  private static double number(TerminalNode digits, Terms terms) {
    double number = Double.parseDouble(digits.getText());
    if (number < 1e-9 || number > 1e18) {
      throw terms
          .place(digits.getSymbol())
          .error("this number is out of range", "give one above 0, and up to 1e18");
    }
    return number;
  }

  private static Duration unit(NameContext node, Terms terms) {
    String written = Ascii.toUpperCase(node.getText());
    Duration unit = Amount.UNITS.get(written.replaceFirst("S$", ""));
    if (unit == null) {
      throw terms
          .place(node)
          .error(
              "no unit of time is named '" + node.getText() + "'",
              Wording.suggest(written, Amount.UNITS.keySet()));
    }
    return unit;
  }
}
