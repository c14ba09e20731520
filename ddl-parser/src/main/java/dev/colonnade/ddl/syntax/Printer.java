package dev.colonnade.ddl.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.FormerNames;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes schemas and queries as text that parses back to them. */
public final class Printer {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_]*");
  private static final Set<String> RESERVED =
      Set.of("FALSE", "FROM", "NULL", "SELECT", "TRUE", "WHERE");

  private Printer() {}

  static boolean isReserved(String word) {
    return RESERVED.contains(Ascii.toUpperCase(word));
  }

  /** Returns the statements that make a schema. */
  public static String print(Schema schema) {
    List<String> statements = new ArrayList<>();
    Set<Name> made = new HashSet<>();
    Name selected = Schema.MAIN;
    for (Definition definition : schema.definitions()) {
      Name keyspace = definition.name().keyspace();
      if (!keyspace.equals(selected)) {
        boolean exists = made.contains(keyspace) || keyspace.equals(Schema.MAIN);
        statements.add((exists ? "USE " : "CREATE KEYSPACE ") + print(keyspace) + ";");
        selected = keyspace;
      }
      made.add(keyspace);
      statements.add(print(definition, schema.formerNamesOf(definition.name()), selected));
    }
    for (Name keyspace : schema.keyspaces()) {
      if (!made.contains(keyspace)) {
        statements.add("CREATE KEYSPACE " + print(keyspace) + ";");
      }
    }
    return statements.stream().map(statement -> statement + "\n").collect(joining("\n"));
  }

  /**
   * Returns the statement that makes a definition while the keyspace {@code selected} is in use.
   */
  public static String print(Definition definition, Name selected) {
    return print(definition, FormerNames.NONE, selected);
  }

  /** As {@link #print(Definition, Name)}, with WAS. */
  public static String print(Definition definition, FormerNames was, Name selected) {
    String name = print(definition.name(), selected);
    if (definition instanceof FamilySchema family) {
      return (family.superDepth() > 0 ? "CREATE SUPER COLUMN FAMILY " : "CREATE COLUMN FAMILY ")
          + name
          + joined(
              " WAS ", map(was.family(), each -> print(each, family.name().keyspace())), " WAS ")
          + " "
          + printClauses(family, was)
          + ";";
    } else if (definition instanceof ViewSchema view) {
      Function<ViewSchema.Part, String> part =
          each -> print(each.field()) + print(each.direction());
      List<String> copied =
          view.copied() == null ? null : Lists.transform(view.copied(), Printer::print);
      String clauses =
          clauses(
              map(view.key(), part),
              view.bucket(),
              map(view.columnName(), part),
              view.superDepth(),
              copied);
      return (view.unique() ? "CREATE UNIQUE VIEW " : "CREATE VIEW ")
          + name
          + (view.computation() == null
              ? " FROM " + print(view.family(), selected) + " " + clauses
              : " "
                  + clauses
                  + " AS\n"
                  + printOnLines(ScriptParser.selectOf(view).within(selected)))
          + ";";
    }
    return "CREATE QUERY " + name + " AS\n  " + printStatement(definition, selected) + ";";
  }

  /** Returns the statement of a query or a view, while the keyspace {@code selected} is in use. */
  public static String printStatement(Definition definition, Name selected) {
    Statement statement = ScriptParser.statementOf(definition);
    return statement instanceof Statement.Write write
        ? print(write, selected)
        : print(((Select) statement).within(selected));
  }

  /** Returns a write on one line, without a semicolon. */
  public static String print(Statement.Write write) {
    return WritePrinter.print(write);
  }

  /** Returns a write as it is written while the keyspace {@code selected} is in use. */
  public static String print(Statement.Write write, Name selected) {
    Statement.Write own =
        write.withTables(
            table ->
                table.equals(write.family()) && selected.equals(table.keyspace())
                    ? table.in(null)
                    : table);
    return print(
        own instanceof Statement.Insert insert && insert.select() != null
            ? insert.with(insert.fields(), insert.select().within(selected))
            : own);
  }

  /** Returns what follows the name of a family in its CREATE, or AS in an ALTER. */
  public static String printClauses(FamilySchema family, FormerNames was) {
    Function<Name, String> earlier =
        field -> joined(" WAS ", map(was.of(field), Printer::print), " WAS ");
    Function<KeyField, String> keyField =
        each ->
            print(each.name())
                + " "
                + print(each.type())
                + print(each.direction())
                + earlier.apply(each.name());
    TupleFormat format = family.format();
    List<String> values =
        new ArrayList<>(map(format.fields(), each -> print(each) + earlier.apply(each.name())));
    if (format.open()) {
      values.add("...");
    }
    List<String> settings = new ArrayList<>();
    if (format.fieldCount() != 0) {
      settings.add("field_count = " + format.fieldCount());
    }
    if (family.ttl() != 0) {
      settings.add("ttl = " + family.ttl());
    }
    if (family.blindWrites()) {
      settings.add("blind_writes = true");
    }
    return clauses(
            map(family.key(), keyField),
            family.bucket(),
            map(family.columnName(), keyField),
            family.superDepth(),
            values.isEmpty() ? null : values)
        + joined(" WITH ", settings, " AND ");
  }

  private static String clauses(
      List<String> key,
      @Nullable Bucket bucket,
      List<String> name,
      int superDepth,
      @Nullable List<String> values) {
    List<String> wholeKey = new ArrayList<>(key);
    if (bucket != null) {
      wholeKey.add(bucket.unit() + "(" + print(bucket.field()) + ")");
    }
    Map<String, List<String>> clauses = new LinkedHashMap<>();
    clauses.put("KEY", wholeKey);
    clauses.put("SUPERCOLUMN", name.subList(0, superDepth));
    clauses.put("COLUMN", name.subList(superDepth, name.size()));
    clauses.values().removeIf(List::isEmpty);
    if (values != null || clauses.isEmpty()) {
      clauses.put(values != null ? "VALUE" : "KEY", values != null ? values : List.of());
    }
    int width = clauses.keySet().stream().mapToInt(String::length).max().orElseThrow();
    return clauses.entrySet().stream()
        .map(
            clause ->
                "  "
                    + Strings.padEnd(clause.getKey(), width, ' ')
                    + " ("
                    + Wording.list(clause.getValue())
                    + ")")
        .collect(joining(",\n", "(\n", "\n)"));
  }

  /** Returns a field of a VALUE. */
  public static String print(Field field) {
    return print(field, print(field.type()));
  }

  /** Prints a field with its type as it was written, or else by its name in CQL if it has one. */
  public static String printBriefly(Field field) {
    return print(field, printBriefly(field.type()));
  }

  /** Returns a type as it was written, or else by its name in CQL if it has one. */
  public static String printBriefly(FieldType type) {
    return print(type).equals(type.toString()) ? type.asWritten() : print(type);
  }

  private static String print(Field field, String type) {
    return print(field.name())
        + " "
        + type
        + (field.nullable() ? " NULL" : "")
        + (field.defaultValue() == null ? "" : " DEFAULT " + printValue(field.defaultValue()));
  }

  private static String printValue(Object value) {
    boolean nonFinite =
        (value instanceof Double || value instanceof Float)
            && !Double.isFinite(((Number) value).doubleValue());
    return Values.toLiteral(nonFinite ? value.toString() : value);
  }

  /**
   * Returns an item after SELECT that has a heading, with an alias only if it is not printed so.
   */
  public static Select.Selector headed(Expression value, Name heading) {
    String own =
        value instanceof Expression.FieldValue plain
            ? plain.field().name().toString()
            : print(value);
    return new Select.Selector(
        value, own.equals(heading.toString()) ? null : new Identifier(heading, value.place()));
  }

  /** Returns a type, with its collation. */
  public static String print(FieldType type) {
    // A plug-in may have any name, and keywords are not type names.
    boolean plain =
        type.name().endsWith("Type") || Ascii.toLowerCase(type.name()).equals(type.name());
    return type.elements().isPresent() || (plain && PLAIN.matcher(type.name()).matches())
        ? type.toString()
        : quote(type.name());
  }

  private static String print(Direction direction) {
    return direction == Direction.DESC ? " DESC" : "";
  }

  /** Returns a name, with its keyspace unless that is {@code selected}. */
  public static String print(QualifiedName name, Name selected) {
    return (name.keyspace().equals(selected) ? "" : print(name.keyspace()) + ".")
        + print(name.name());
  }

  /** Returns a name, in quotes if it needs them. */
  public static String print(Name name) {
    String text = name.toString();
    return PLAIN.matcher(text).matches() && !isReserved(text) ? text : quote(text);
  }

  /** Returns a SELECT on one line, without a semicolon. */
  public static String print(Select select) {
    return SelectPrinter.print(select, " ");
  }

  /** Returns a SELECT, indented, with a line for each clause. */
  public static String printOnLines(Select select) {
    return "  " + SelectPrinter.print(select, "\n  ");
  }

  private static String printSettings(List<Setting> settings) {
    return joined(
        " WITH ", map(settings, each -> each.name() + " = " + print(each.value())), " AND ");
  }

  static String print(Reference table) {
    if (table.file() != null) {
      return print(table.file().path()) + printSettings(table.file().settings());
    }
    return (table.keyspace() == null ? "" : print(table.keyspace()) + ".") + print(table.name());
  }

  /** Returns an expression, with the parentheses that it needs and no others. */
  public static String print(Expression expression) {
    return ExpressionPrinter.print(expression);
  }

  /**
   * Returns conditions that must all hold, after {@code keyword}; or nothing, if there are none.
   */
  public static String conditions(String keyword, List<Expression> all) {
    if (all.isEmpty()) {
      return "";
    }
    return keyword
        + print(
            all.size() == 1
                ? all.get(0)
                : new Expression.Operation(Syntax.AND, all, all.get(0).place()));
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String joined(String opening, List<String> items, String separator) {
    return items.isEmpty() ? "" : opening + String.join(separator, items);
  }

  private static <T> List<String> map(List<T> items, Function<T, String> printer) {
    return items.stream().map(printer).toList();
  }
}
