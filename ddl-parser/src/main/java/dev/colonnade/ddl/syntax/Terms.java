package dev.colonnade.ddl.syntax;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.grammar.ColonnadeParser;
import dev.colonnade.ddl.grammar.ColonnadeParser.CountContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.FieldContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.LiteralContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.NamesContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ParameterContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.PlainContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ReferenceContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.RowContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SettingContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SettingsContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the small nodes of one statement: names and literals. */
final class Terms {
  private final Source source;
  private final Map<Name, Integer> named;
  private int parameters;

  /**
   * {@code parameters} of the statement's have been met already, and {@code named} has the index of
   * each that has a name.
   */
  Terms(Source source, int parameters, Map<Name, Integer> named) {
    this.source = source;
    this.parameters = parameters;
    this.named = named;
  }

  /** Returns how many parameters have been met. */
  int parameters() {
    return parameters;
  }

  Place place(ParserRuleContext node) {
    return place(node, node);
  }

  Place place(ParserRuleContext first, ParserRuleContext last) {
    return new Place(source, first.getStart().getStartIndex(), last.getStop().getStopIndex() + 1);
  }

  Place place(Token token) {
    return new Place(source, token.getStartIndex(), token.getStopIndex() + 1);
  }

  /** Takes any node that is a single word, quoted or not. */
  Identifier identifier(ParserRuleContext node) {
    return identifier(node.getStart());
  }

  Identifier identifier(Token word) {
    String text = word.getText();
    Place place = place(word);
    return new Identifier(
        place.check(() -> Name.of(text.startsWith("\"") ? unquote(text) : text)), place);
  }

  Reference reference(ReferenceContext node) {
    Name keyspace = node.name().size() > 1 ? identifier(node.name(0)).name() : null;
    return new Reference(keyspace, identifier(Iterables.getLast(node.name())).name(), place(node));
  }

  Identifier field(FieldContext node) {
    Name qualifier = node.name().size() > 1 ? identifier(node.name(0)).name() : null;
    return new Identifier(
        qualifier, identifier(Iterables.getLast(node.name())).name(), place(node));
  }

  List<Identifier> identifiers(@Nullable NamesContext node) {
    return node == null ? List.of() : node.name().stream().map(this::identifier).toList();
  }

  Literal.Text text(Token string) {
    return new Literal.Text(unquote(string.getText()), place(string));
  }

  /** Must be called for the literals of a statement in the order in which they are written. */
  Literal literal(LiteralContext node) {
    if (node.plain() != null) {
      return literal(node.plain());
    }
    return node.function != null
        ? new Literal.Call(identifier(node.function).name(), place(node))
        : new Literal.Numeric(node.getText(), place(node));
  }

  Literal literal(PlainContext node) {
    Place place = place(node);
    if (node.array != null) {
      return new Literal.Sequence(literals(node.literal()), place);
    } else if (node.map != null) {
      return new Literal.Mapping(literals(node.literal()), place);
    } else if (node.parameter() != null) {
      return parameter(node.parameter());
    }
    String text = node.getText();
    return switch (node.getStop().getType()) {
      case ColonnadeParser.STRING -> text(node.getStop());
      case ColonnadeParser.HEX ->
          new Literal.Constant(place.check(() -> FieldType.named("varbinary").parse(text)), place);
      case ColonnadeParser.UUID -> new Literal.Constant(UUID.fromString(text), place);
      case ColonnadeParser.TRUE, ColonnadeParser.FALSE ->
          new Literal.Constant(Boolean.valueOf(text), place);
      default -> new Literal.Constant(null, place);
    };
  }

  Literal parameter(ParameterContext node) {
    Name name = node.name() == null ? null : identifier(node.name()).name();
    if (parameters > 0 && (name == null) != named.isEmpty()) {
      throw place(node).error("the statement has both ? and :name parameters", "use one kind");
    }
    return new Literal.Parameter(
        name == null ? parameters++ : named.computeIfAbsent(name, unused -> parameters++),
        name,
        place(node));
  }

  List<Literal> literals(List<LiteralContext> nodes) {
    return nodes.stream().map(this::literal).toList();
  }

  @CanIgnoreReturnValue
  Statement.ValueList row(RowContext node) {
    return new Statement.ValueList(literals(node.literal()), place(node));
  }

  Literal count(CountContext node) {
    return node.NUMBER() != null
        ? new Literal.Numeric(node.getText(), place(node))
        : parameter(node.parameter());
  }

  /** Reads a number that gives a length or a distance. */
  int size(Token number) {
    Integer size = Ints.tryParse(number.getText());
    if (size == null) {
      throw place(number)
          .error("this must be a whole number, up to " + Wording.number(Integer.MAX_VALUE), null);
    }
    return size;
  }

  List<Setting> settings(@Nullable SettingsContext node) {
    List<Setting> settings = new ArrayList<>();
    for (SettingContext each : node == null ? List.<SettingContext>of() : node.setting()) {
      Identifier name = identifier(each);
      if (settings.stream().anyMatch(earlier -> earlier.name().name().equals(name.name()))) {
        throw name.place().error("'" + name + "' is set twice", "keep one");
      }
      settings.add(new Setting(name, literal(each.literal())));
    }
    return List.copyOf(settings);
  }

  private static String unquote(String quoted) {
    String quote = quoted.substring(0, 1);
    return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
  }
}
