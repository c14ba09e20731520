package dev.colonnade.ddl.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

  private CqlScript(Schema schema) {
    Map<Name, String> keyspaces = CqlNames.ofKeyspaces(schema.keyspaces());
    ListMultimap<Name, Definition> contents =
        Multimaps.index(schema.definitions(), each -> each.name().keyspace());
    keyspaces.forEach(
        (keyspace, legal) -> addKeyspace(schema, keyspace, legal, contents.get(keyspace)));
  }

  /** Returns the script that creates a schema's keyspaces, and a table for each family and view. */
  public static CqlScript of(Schema schema) {
    return new CqlScript(schema);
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

  private void addKeyspace(
      Schema schema, Name keyspace, String legal, List<Definition> definitions) {
    add(
        keyspace,
        renaming(keyspace, legal),
        "CREATE KEYSPACE IF NOT EXISTS "
            + CqlNames.quote(legal)
            + "\n"
            + "  WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor':"
            + " 1}");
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
                CqlNames.quote(legal) + "." + CqlNames.quote(table),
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
