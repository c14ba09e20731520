package dev.colonnade.ddl.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.grammar.ColonnadeParser;
import dev.colonnade.ddl.grammar.ColonnadeParser.AmountContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ExpectContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.FactContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.HorizonContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.MeasureContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.NameContext;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.internal.text.Wording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Reads an EXPECT. */
final class ExpectReader {
  private ExpectReader() {}

  static SchemaStatement.Expect read(ExpectContext node, Terms terms) {
    Map<Integer, Amount> own = new HashMap<>();
    List<SchemaStatement.FieldFact> fields = new ArrayList<>();
    for (FactContext fact :
        node.facts().stream().flatMap(facts -> facts.fact().stream()).toList()) {
      if (fact.field() != null) {
        fields.add(fieldFact(fact, terms));
      } else {
        boolean isNeverCalled =
            fact.CALLS() != null && fact.amount().NUMBER().getText().equals("0");
        putOnce(
            fact.kind,
            isNeverCalled ? new Amount(0, Duration.ofSeconds(1)) : amount(fact.amount(), terms),
            own,
            terms);
        if (fact.CALLS() != null && fact.amount().unit == null) {
          throw terms.place(fact).error("CALLS is a rate", "add PER SECOND, or another unit");
        }
      }
    }
    Amount calls = own.get(ColonnadeParser.CALLS);
    if (calls != null
        && (own.size() + fields.size() > 1
            || !node.unique().isEmpty()
            || !node.horizon().isEmpty())) {
      throw terms
          .place(node)
          .error(
              "CALLS is said of a query, and all else of records",
              "give each an EXPECT of its own");
    }
    if (node.horizon().size() > 1) {
      throw terms.place(node.horizon(1)).error("FOR is given twice", "keep one");
    }
    HorizonContext horizon = Iterables.getFirst(node.horizon(), null);
    return new SchemaStatement.Expect(
        terms.reference(node.reference()),
        own.get(ColonnadeParser.RECORDS),
        calls,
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

  private static SchemaStatement.FieldFact fieldFact(FactContext fact, Terms terms) {
    Map<Integer, Amount> amounts = new HashMap<>();
    Map<Integer, Double> numbers = new HashMap<>();
    for (MeasureContext measure : fact.measure()) {
      if (measure.amount() != null) {
        putOnce(measure.kind, amount(measure.amount(), terms), amounts, terms);
      } else {
        putOnce(measure.kind, number(measure.NUMBER(), terms), numbers, terms);
      }
    }
    return new SchemaStatement.FieldFact(
        terms.field(fact.field()),
        amounts.get(ColonnadeParser.DISTINCT),
        amounts.get(ColonnadeParser.LARGEST),
        numbers.get(ColonnadeParser.BYTES),
        numbers.get(ColonnadeParser.ELEMENTS));
  }

  private static <T> void putOnce(Token word, T value, Map<Integer, T> given, Terms terms) {
    if (given.put(word.getType(), value) != null) {
      throw terms
          .place(word)
          .error(Ascii.toUpperCase(word.getText()) + " is given twice", "keep one");
    }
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
