package dev.colonnade.ddl.dialect;

import com.google.common.collect.Maps;
import dev.colonnade.cql.JudgedCql;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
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
 */
@SuppressWarnings("exports") // Programs pass statements on, and do not look inside them.
public final class Reading {
  /** Ours has a bracket after the name of a family. */
  private static final Pattern CLI_SCRIPT =
      Pattern.compile(
          "(?im)^[ \\t]*+(create|update)\\s+column\\s+family\\s+[\\w']+\\s*(;|with\\b)");

  private final List<Statement> statements;
  private final List<Diagnostic> approximations;
  private final Map<Source, Dialect> dialects;
  private final JudgedCql cql;

  private Reading(
      List<Statement> statements,
      List<Diagnostic> approximations,
      Map<Source, Dialect> dialects,
      JudgedCql cql) {
    this.statements = statements;
    this.approximations = approximations;
    this.dialects = dialects;
    this.cql = cql;
  }

  /**
   * Reads files, each in the dialect {@code from}, or if that is null in the one that its name
   * suggests.
   *
   * @throws ScriptException with all the faults that can be found
   */
  public static Reading of(List<Source> sources, @Nullable Dialect from) {
    return inDialects(sources, source -> from != null ? from : Dialect.ofFile(source.name()));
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

  /** Returns the statements in the order of the files, as the native parser would give them. */
  public List<Statement> statements() {
    return statements;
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

  /** Returns what could not be carried exactly, and what was done about it. */
  public List<Diagnostic> approximations() {
    return approximations;
  }

  /** Returns the dialect in which each file was read. */
  public Map<Source, Dialect> dialects() {
    return dialects;
  }

  /**
   * Returns what the CQL among the files says on its own terms, for Colonnade's other modules.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"})
  public JudgedCql cql() {
    return cql;
  }

  private static Reading read(
      List<Source> sources, Function<Source, Dialect> dialectOf, boolean isReview) {
    Map<Source, Dialect> dialects = Maps.toMap(sources, dialectOf::apply);
    Faults faults = new Faults();
    Approximations approximations = new Approximations();
    MergedSchema schema = new MergedSchema(approximations);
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
