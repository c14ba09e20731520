package dev.colonnade.ddl.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.colonnade.cql.CqlChecker;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlPrinter;
import dev.colonnade.cql.CqlSchema;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.mapping.CqlLosses;
import dev.colonnade.cql.mapping.CqlMapping;
import dev.colonnade.cql.mapping.CqlNames;
import dev.colonnade.cql.mapping.ViewUpkeep;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema as plain CQL tables with native columns, which Cassandra 5 accepts as it is configured
 * by default. Immutable.
 *
 * <pre>{@code
 * CqlScript script = CqlScript.of(Ddl.read(Path.of("school.ddl")));
 * script.statements().forEach(session::execute);
 * }</pre>
 */
public final class CqlScript {
  /** Comments, and the statement that they are about if there is one. */
  private record Paragraph(List<String> comments, @Nullable String statement) {}

  /** Whatever could end a line comment, or for cqlsh begin or end a block. */
  private static final Pattern COMMENT_BREAKER =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]|(?<=/)(?=\\*)|(?<=\\*)(?=/)");

  private final List<Paragraph> paragraphs = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** The CREATE KEYSPACEs whose replication is ours, and not the user's. */
  private final Set<String> assumed = new HashSet<>();

  /** The tables that are {@code written} in CQL already are created by {@code ownStatements}. */
  private CqlScript(
      Schema schema, Map<QualifiedName, CqlTable> written, List<String> ownStatements) {
    ownStatements.forEach(statement -> paragraphs.add(new Paragraph(List.of(), statement)));
    Map<Name, CqlName> created = new HashMap<>();
    written.forEach((name, table) -> created.put(name.keyspace(), table.keyspace()));
    ListMultimap<Name, Definition> contents =
        Multimaps.index(
            Iterables.filter(schema.definitions(), each -> !written.containsKey(each.name())),
            each -> each.name().keyspace());
    CqlNames.ofKeyspaces(schema.keyspaces())
        .forEach(
            (keyspace, legal) -> {
              CqlName own = created.get(keyspace);
              if (own == null && (ownStatements.isEmpty() || contents.containsKey(keyspace))) {
                addKeyspace(keyspace, legal);
              }
              addTables(
                  schema,
                  own == null ? CqlNames.quote(legal) : own.toString(),
                  contents.get(keyspace));
            });
  }

  /** Returns the script that creates a schema's keyspaces, and a table for each family and view. */
  public static CqlScript of(Schema schema) {
    return new CqlScript(schema, Map.of(), List.of());
  }

  /**
   * Returns the script that creates the schema of some files. What they have in CQL stays as it is,
   * with its types, indexes and options.
   */
  public static CqlScript of(Reading files) {
    return new CqlScript(
        Ddl.schemaOf(files.statements()),
        files.cql().tables(),
        CqlPrinter.ofSchema().schema(files.cql().schema()));
  }

  /**
   * Returns the schema that some files give a cluster. It has no replication that they do not
   * state. For Colonnade's other modules.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"})
  public static CqlSchema schemaOf(Reading files) {
    if (files.dialects().values().stream().allMatch(Dialect.CQL::equals)) {
      return files.cql().schema();
    }
    CqlScript script = of(files);
    CqlChecker checker = CqlChecker.lenient(Schema.MAIN.toString());
    for (String statement : script.statements()) {
      if (!script.assumed.contains(statement)) {
        checker.run(Source.of("converted", statement));
      }
    }
    return checker.schema();
  }

  /** Returns the statements in order, without comments or semicolons. */
  public List<String> statements() {
    return paragraphs.stream().flatMap(each -> Stream.ofNullable(each.statement())).toList();
  }

  /** Returns what CQL cannot hold, a line for each. The text of the script has them as comments. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Returns the text of the script, with the notes and the named queries as comments. */
  @Override
  public String toString() {
    return paragraphs.stream().map(CqlScript::print).collect(joining("\n"));
  }

  private static String print(Paragraph paragraph) {
    String comments =
        paragraph.comments().stream()
            .map(each -> "-- " + COMMENT_BREAKER.matcher(each).replaceAll(" ") + "\n")
            .collect(joining());
    return paragraph.statement() == null ? comments : comments + paragraph.statement() + ";\n";
  }

  private void addKeyspace(Name keyspace, String legal) {
    String statement =
        "CREATE KEYSPACE IF NOT EXISTS "
            + CqlNames.quote(legal)
            + "\n  WITH replication = "
            + CqlPrinter.SAFE_REPLICATION;
    assumed.add(statement);
    add(keyspace, renaming(keyspace, legal), statement);
  }

  private void addTables(Schema schema, String keyspace, List<Definition> definitions) {
    Map<Name, String> tables =
        CqlNames.ofTables(
            definitions.stream()
                .filter(each -> !(each instanceof NamedQuery))
                .map(each -> each.name().name())
                .toList());
    for (Definition definition : definitions) {
      Name name = definition.name().name();
      if (definition instanceof NamedQuery query) {
        paragraphs.add(
            new Paragraph(
                List.of("Query " + name + ", in Colonnade's language:", "  " + query.text()),
                null));
      } else {
        String table = requireNonNull(tables.get(name));
        FamilySchema layout = schema.schemaOf(definition.name());
        CqlMapping mapping = CqlMapping.of(layout);
        List<String> upkeep =
            definition instanceof ViewSchema view ? ViewUpkeep.of(view, schema) : List.of();
        int ttl = schema.familyOf(definition.name()).ttl();
        add(
            definition.name(),
            ImmutableList.copyOf(
                Iterables.concat(renaming(name, table), upkeep, CqlLosses.of(layout, mapping))),
            mapping.create(
                keyspace + "." + CqlNames.quote(table),
                ttl == 0 ? List.of() : List.of("default_time_to_live = " + ttl)));
      }
    }
  }

  private static List<String> renaming(Name name, String legal) {
    return legal.equals(name.toString())
        ? List.of()
        : List.of("'" + name + "' is named " + legal + ", as Cassandra refuses its own name");
  }

  private void add(Object subject, List<String> comments, String statement) {
    paragraphs.add(new Paragraph(comments, statement));
    comments.forEach(comment -> notes.add(subject + ": " + comment));
  }
}
