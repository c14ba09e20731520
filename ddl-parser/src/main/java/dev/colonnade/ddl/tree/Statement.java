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
        Statement.Execute,
        Statement.Explain,
        Statement.Describe {

  /** Returns where it was written. */
  Place place();

  /** Values in parentheses. */
  record ValueList(List<Literal> values, Place place) {}

  /** What follows USING. */
  record Using(@Nullable Literal timestamp, @Nullable Literal ttl) {}

  /** One {@code field = value} of an UPDATE. */
  record Assignment(Identifier field, Expression value) {}

  /**
   * An INSERT of either {@code rows} or the results of {@code select}.
   *
   * @param fields empty if the values are positional
   */
  record Insert(
      Reference family,
      List<Identifier> fields,
      List<ValueList> rows,
      @Nullable Select select,
      boolean ifNotExists,
      Using using,
      Place place)
      implements Statement {}

  /** An UPDATE. {@code conditions} follow IF. */
  record Update(
      Reference family,
      List<Assignment> assignments,
      List<Condition> where,
      List<Condition> conditions,
      boolean ifExists,
      Place place)
      implements Statement {}

  /** A DELETE. */
  record Delete(Reference family, Using using, List<Condition> where, Place place)
      implements Statement {}

  /**
   * A COPY.
   *
   * @param file null for STDIN and STDOUT
   */
  record Copy(
      Reference family,
      boolean isImport,
      Literal.@Nullable Text file,
      List<Setting> settings,
      Place place)
      implements Statement {}

  /** An EXECUTE. */
  record Execute(Reference query, List<Literal> arguments, Place place) implements Statement {}

  /** An EXPLAIN of a {@link Select} or an {@link Execute}. */
  record Explain(Statement query, Place place) implements Statement {}

  /** A DESCRIBE of one thing, or with no name of everything. */
  record Describe(@Nullable Reference name, Place place) implements Statement {}
}
