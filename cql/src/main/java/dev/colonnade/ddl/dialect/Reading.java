package dev.colonnade.ddl.dialect;

import com.google.common.collect.Maps;
import dev.colonnade.cql.CqlSchema;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Faults;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What some files say, in whatever dialects.
 *
 * <p>The ALTERs and DROPs of other dialects are folded into what they change: each of their tables
 * is created once, in its final form, and none of their statements removes anything from a store.
 *
 * @param statements in the order of the files, as the native parser would give them
 * @param approximations what could not be carried exactly, and what was done about it
 * @param dialects the dialect in which each file was read
 * @param cql what the CQL among them says on its own terms
 */
public record Reading(
    List<Statement> statements,
    List<Diagnostic> approximations,
    Map<Source, Dialect> dialects,
    Cql cql) {

  /** Ours has a bracket after the name of a family. */
  private static final Pattern CLI_SCRIPT =
      Pattern.compile(
          "(?im)^[ \\t]*+(create|update)\\s+column\\s+family\\s+[\\w']+\\s*(;|with\\b)");

  /**
   * The CQL of some files, with nothing lost.
   *
   * @param verdicts what Cassandra 5 says to each statement
   * @param tables the table or materialized view behind each family or view that came from CQL
   */
  public record Cql(
      CqlSchema schema, List<Verdict> verdicts, Map<QualifiedName, CqlTable> tables) {}

  /**
   * Reads files, each in the dialect {@code from}, or if that is null in the one that its name
   * suggests.
   *
   * @throws ScriptException with all the faults that can be found
   */
  public static Reading of(List<Source> sources, @Nullable Dialect from) {
    return inDialects(sources, source -> from != null ? from : Dialect.ofFile(source.name()));
  }

  /**
   * Returns the statements to run. A file in another dialect gives a schema: its SELECTs are only
   * there to be checked.
   */
  public List<Statement> runnable() {
    return statements.stream()
        .filter(
            each ->
                each instanceof SchemaStatement
                    || dialects.get(each.place().source()) == Dialect.DDL)
        .toList();
  }

  /** As {@link #of}, with a dialect chosen for each file. */
  public static Reading inDialects(List<Source> sources, Function<Source, Dialect> dialectOf) {
    return read(sources, dialectOf, /* isReview= */ false);
  }

  /**
   * As {@link #inDialects}, but every statement of CQL is judged, and one that Cassandra would
   * refuse is no fault: it has its verdict, and no effect.
   */
  public static Reading forReview(List<Source> sources, Function<Source, Dialect> dialectOf) {
    return read(sources, dialectOf, /* isReview= */ true);
  }

  private static Reading read(
      List<Source> sources, Function<Source, Dialect> dialectOf, boolean isReview) {
    Map<Source, Dialect> dialects = Maps.toMap(sources, dialectOf::apply);
    Faults faults = new Faults();
    Approximations approximations = new Approximations();
    ForeignSchema schema = new ForeignSchema(approximations);
    CqlReader cql = new CqlReader(isReview, schema, approximations, faults);
    for (Source source : sources) {
      try {
        switch (dialectOf.apply(source)) {
          case DDL -> parseOurs(source).forEach(schema::addNative);
          case CQL -> cql.read(source);
          case CLI -> new CliReader(source, schema, approximations).read(faults);
          case XML -> new StorageConfReader(source, schema, approximations, faults).read();
        }
      } catch (ScriptException e) {
        faults.add(e);
      }
      schema.endFile();
    }
    cql.finish();
    List<Statement> statements = schema.statements(faults);
    faults.throwIfAny();
    return new Reading(statements, approximations.inOrderOf(sources), dialects, cql.result());
  }

  private static List<Statement> parseOurs(Source source) {
    try {
      return Ddl.parse(source);
    } catch (ScriptException e) {
      if (CLI_SCRIPT.matcher(source.text()).find()) {
        throw e.diagnostics()
            .get(0)
            .place()
            .error("this file seems to be a cassandra-cli script", "give --from cli");
      }
      throw e;
    }
  }
}
