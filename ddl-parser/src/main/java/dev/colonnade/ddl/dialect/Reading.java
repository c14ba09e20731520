package dev.colonnade.ddl.dialect;

import com.google.common.collect.Maps;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Faults;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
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
 * @param cqlTables the families and views that were declared in CQL
 */
public record Reading(
    List<Statement> statements,
    List<Diagnostic> approximations,
    Map<Source, Dialect> dialects,
    Map<QualifiedName, CqlTable> cqlTables) {

  /**
   * What Cassandra knows of a table that a family does not say.
   *
   * @param rangeIndexed those of {@code indexed} whose index names a class, and so may serve more
   *     than =
   * @param counts whether its values are counters, which writes add to
   * @param grace how long it keeps a tombstone, if it says
   */
  public record CqlTable(
      Set<Name> indexed,
      Set<Name> rangeIndexed,
      Set<Name> statics,
      boolean counts,
      @Nullable Duration grace) {
    /** A table with nothing more to say. */
    public static final CqlTable PLAIN = new CqlTable(Set.of(), Set.of(), Set.of(), false, null);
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
    Map<Source, Dialect> dialects = Maps.toMap(sources, dialectOf::apply);
    Faults faults = new Faults();
    Approximations approximations = new Approximations();
    ForeignSchema schema = new ForeignSchema(approximations);
    for (Source source : sources) {
      try {
        switch (dialectOf.apply(source)) {
          case DDL -> Ddl.parse(source).forEach(schema::addNative);
          case CQL -> new CqlReader(source, schema, approximations).read(faults);
          case CLI -> new CliReader(source, schema, approximations).read(faults);
          case XML -> new StorageConfReader(source, schema, approximations, faults).read();
        }
      } catch (ScriptException e) {
        faults.add(e);
      }
      schema.endFile();
    }
    List<Statement> statements = schema.statements(faults);
    faults.throwIfAny();
    return new Reading(statements, approximations.inOrderOf(sources), dialects, schema.cqlTables());
  }
}
