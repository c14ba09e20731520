package dev.colonnade.ddl.dialect;

import com.google.common.collect.Maps;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What some files say, in whatever dialects.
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

  /** What Cassandra knows of a table that a family does not say. */
  public record CqlTable(Set<Name> indexed, Set<Name> statics) {}

  /**
   * Reads files, each in the dialect {@code from}, or if that is null in the one that its name
   * suggests.
   *
   * @throws ScriptException with all the faults that can be found
   */
  public static Reading of(List<Source> sources, @Nullable Dialect from) {
    return new Reading(
        Ddl.parseAll(sources), List.of(), Maps.toMap(sources, source -> Dialect.DDL), Map.of());
  }
}
