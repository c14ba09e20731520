package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a script. */
public sealed interface Statement
    permits SchemaStatement,
        Select,
        Statement.Insert,
        Statement.Update,
        Statement.Delete,
        Statement.Copy,
        Statement.Export,
        Statement.Execute,
        Statement.Explain,
        Statement.Describe,
        Statement.Begin,
        Statement.Commit,
        Statement.Rollback {

  /** Returns where it was written. */
  Place place();

  /** Values in parentheses. */
  record ValueList(List<Literal> values, Place place) {}

  /** What follows USING. */
  record Using(@Nullable Literal timestamp, @Nullable Literal ttl) {}

  /** One {@code field = value} after SET. */
  record Assignment(Identifier field, Expression value) {}

  /**
   * What an INSERT does to a record that exists. With no assignments it leaves it alone, as IF NOT
   * EXISTS and DO NOTHING say.
   *
   * @param target the fields in parentheses after ON CONFLICT, if there are any
   */
  record OnConflict(
      List<Identifier> target,
      List<Assignment> assignments,
      List<Expression> conditions,
      boolean isIfNotExists) {}

  /** What follows IF in an UPDATE or a DELETE: conditions, or for IF EXISTS none. */
  record Guard(List<Expression> conditions) {}

  /**
   * An INSERT of either {@code rows} or the results of {@code select}.
   *
   * @param fields empty if the values are positional
   * @param rows may be parsed as they are asked for, so walk them once and keep none
   * @param onConflict null if a record that exists is replaced
   */
  record Insert(
      Reference family,
      List<Identifier> fields,
      List<ValueList> rows,
      @Nullable Select select,
      @Nullable OnConflict onConflict,
      Using using,
      Place place)
      implements Statement {}

  /** An UPDATE. */
  record Update(
      Reference family,
      List<Assignment> assignments,
      List<Expression> where,
      @Nullable Guard guard,
      Place place)
      implements Statement {}

  /** A DELETE. */
  record Delete(
      Reference family, Using using, List<Expression> where, @Nullable Guard guard, Place place)
      implements Statement {}

  /**
   * A COPY.
   *
   * @param fields the column list, or empty
   * @param file null for STDIN and STDOUT
   */
  record Copy(
      Reference family,
      List<Identifier> fields,
      boolean isImport,
      Literal.@Nullable Text file,
      List<Setting> settings,
      Place place)
      implements Statement {}

  /** A COPY of the results of a SELECT. {@code file} is null for STDOUT. */
  record Export(Select select, Literal.@Nullable Text file, List<Setting> settings, Place place)
      implements Statement {}

  /** An EXECUTE. */
  record Execute(Reference query, List<Literal> arguments, Place place) implements Statement {}

  /** An EXPLAIN of a {@link Select} or an {@link Execute}. */
  record Explain(Statement query, Place place) implements Statement {}

  /** A DESCRIBE of one thing, or with no name of everything. */
  record Describe(@Nullable Reference name, Place place) implements Statement {}

  /** A BEGIN. */
  record Begin(Place place) implements Statement {}

  /** A COMMIT. */
  record Commit(Place place) implements Statement {}

  /** A ROLLBACK. */
  record Rollback(Place place) implements Statement {}
}
