package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One statement of a script. */
public sealed interface Statement
    permits SchemaStatement,
        Select,
        Statement.Write,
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

  /** An INSERT, an UPDATE or a DELETE. */
  sealed interface Write extends Statement {
    /** Returns what it writes to. */
    Reference family();

    /** Returns the same write with other names for its family, and for what its SELECT reads. */
    Write withTables(UnaryOperator<Reference> change);

    /** Returns the same write with other names for the fields of its family. */
    Write withFields(UnaryOperator<Identifier> change);

    /** Returns the SELECT whose results it inserts, if it has one. */
    default @Nullable Select select() {
      return null;
    }
  }

  private static List<Expression> renamed(List<Expression> all, UnaryOperator<Identifier> change) {
    return all.stream().map(each -> each.withFields(change)).toList();
  }

  /** Values in parentheses. */
  record ValueList(List<Literal> values, Place place) {}

  /** What follows USING. */
  record Using(@Nullable Literal timestamp, @Nullable Literal ttl) {}

  /** One {@code field = value} after SET. */
  record Assignment(Identifier field, Expression value) {
    static List<Assignment> renamed(List<Assignment> all, UnaryOperator<Identifier> change) {
      return all.stream()
          .map(each -> new Assignment(change.apply(each.field), each.value.withFields(change)))
          .toList();
    }
  }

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
  record Guard(List<Expression> conditions) {
    static @Nullable Guard renamed(@Nullable Guard guard, UnaryOperator<Identifier> change) {
      return guard == null ? null : new Guard(Statement.renamed(guard.conditions, change));
    }
  }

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
      implements Write {
    /** Returns the same INSERT with another list of fields, and another SELECT or none. */
    public Insert with(List<Identifier> listed, @Nullable Select source) {
      return new Insert(family, listed, rows, source, onConflict, using, place);
    }

    @Override
    public Insert withTables(UnaryOperator<Reference> change) {
      return new Insert(
          change.apply(family),
          fields,
          rows,
          select == null ? null : select.withTables(change),
          onConflict,
          using,
          place);
    }

    @Override
    public Insert withFields(UnaryOperator<Identifier> change) {
      OnConflict action =
          onConflict == null
              ? null
              : new OnConflict(
                  onConflict.target.stream().map(change).toList(),
                  Assignment.renamed(onConflict.assignments, change),
                  renamed(onConflict.conditions, change),
                  onConflict.isIfNotExists);
      return new Insert(
          family, fields.stream().map(change).toList(), rows, select, action, using, place);
    }
  }

  /** An UPDATE. */
  record Update(
      Reference family,
      List<Assignment> assignments,
      List<Expression> where,
      @Nullable Guard guard,
      Place place)
      implements Write {
    @Override
    public Update withTables(UnaryOperator<Reference> change) {
      return new Update(change.apply(family), assignments, where, guard, place);
    }

    @Override
    public Update withFields(UnaryOperator<Identifier> change) {
      return new Update(
          family,
          Assignment.renamed(assignments, change),
          renamed(where, change),
          Guard.renamed(guard, change),
          place);
    }
  }

  /** A DELETE. */
  record Delete(
      Reference family, Using using, List<Expression> where, @Nullable Guard guard, Place place)
      implements Write {
    @Override
    public Delete withTables(UnaryOperator<Reference> change) {
      return new Delete(change.apply(family), using, where, guard, place);
    }

    @Override
    public Delete withFields(UnaryOperator<Identifier> change) {
      return new Delete(family, using, renamed(where, change), Guard.renamed(guard, change), place);
    }
  }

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
  record Begin(boolean isReadOnly, Place place) implements Statement {}

  /** A COMMIT. */
  record Commit(Place place) implements Statement {}

  /** A ROLLBACK. */
  record Rollback(Place place) implements Statement {}
}
