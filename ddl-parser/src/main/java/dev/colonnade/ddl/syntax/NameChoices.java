package dev.colonnade.ddl.syntax;

import com.google.common.base.Splitter;
import dev.colonnade.ddl.grammar.ColonnadeParser;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.FieldType;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The names that make sense at each point of the grammar, as they must be written. */
final class NameChoices {
  private static final List<String> VALUES = List.of("TRUE", "FALSE", "NULL", "now()", "uuid()");

  private final Scope scope;
  private final Schema schema;
  private final boolean qualified;
  private final List<String> copyOptions;

  /** The words of the statement, in any case. */
  private final Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * {@code statement} runs on past the cursor, since a SELECT names its family after its fields.
   */
  NameChoices(Scope scope, String statement, boolean qualified, List<String> copyOptions) {
    this.scope = scope;
    this.schema = scope.schema();
    this.qualified = qualified;
    this.copyOptions = copyOptions;
    Lexeme.allIn(statement).stream()
        .takeWhile(each -> !each.endsStatement())
        .forEach(each -> written.add(each.text()));
  }

  /** Returns the choices for a name that stands in these rules, the innermost first. */
  Stream<String> within(List<Integer> rules) {
    return switch (rules.get(0)) {
      case ColonnadeParser.RULE_typeName -> FieldType.names().stream();
      case ColonnadeParser.RULE_use, ColonnadeParser.RULE_drop ->
          schema.keyspaces().stream().map(Printer::print);
      case ColonnadeParser.RULE_reference ->
          schema.definitions().stream().filter(each -> suits(each, rules.get(1))).map(this::print);
      case ColonnadeParser.RULE_field,
          ColonnadeParser.RULE_own,
          ColonnadeParser.RULE_names,
          ColonnadeParser.RULE_assignment ->
          fields();
      case ColonnadeParser.RULE_entry ->
          rules.contains(ColonnadeParser.RULE_createView) ? fields() : Stream.of();
      case ColonnadeParser.RULE_literal -> VALUES.stream();
      case ColonnadeParser.RULE_invocation -> Stream.concat(VALUES.stream(), functions());
      case ColonnadeParser.RULE_setting ->
          (rules.contains(ColonnadeParser.RULE_copy) ? copyOptions : Declaration.SETTINGS).stream();
      default -> Stream.of();
    };
  }

  private boolean suits(Definition definition, int rule) {
    return switch (rule) {
      case ColonnadeParser.RULE_execute -> definition instanceof NamedQuery;
      case ColonnadeParser.RULE_source, ColonnadeParser.RULE_copy ->
          !(definition instanceof NamedQuery);
      case ColonnadeParser.RULE_describe -> true;
      case ColonnadeParser.RULE_drop ->
          written.containsAll(Splitter.on(' ').splitToList(definition.noun()));
      case ColonnadeParser.RULE_createFamily,
          ColonnadeParser.RULE_alteration,
          ColonnadeParser.RULE_createQuery,
          ColonnadeParser.RULE_createEntity ->
          false;
      default -> definition instanceof FamilySchema;
    };
  }

  private String print(Definition definition) {
    QualifiedName name = definition.name();
    boolean ambiguous =
        !name.keyspace().equals(scope.selected())
            && schema.definitions().stream()
                .anyMatch(other -> other != definition && other.name().name().equals(name.name()));
    return (qualified || ambiguous ? Printer.print(name.keyspace()) + "." : "")
        + Printer.print(name.name());
  }

  /** Returns the fields of the families that the statement names, or if it names none, of all. */
  private Stream<String> fields() {
    List<FamilySchema> all = schema.tables();
    List<FamilySchema> named =
        all.stream().filter(each -> written.contains(Printer.print(each.name().name()))).toList();
    return (named.isEmpty() ? all : named)
        .stream()
            .flatMap(family -> family.fieldNames().stream())
            .filter(field -> !field.equals(FamilySchema.EXTRAS.name()))
            .map(Printer::print);
  }

  private static Stream<String> functions() {
    return Expression.Invocation.SIGNATURES.entries().stream()
        .map(
            each ->
                each.getKey()
                    + (each.getValue().parameters().isEmpty() && !each.getKey().endsWith("rank")
                        ? "()"
                        : "("))
        .distinct();
  }
}
