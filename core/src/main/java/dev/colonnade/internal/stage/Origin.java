package dev.colonnade.internal.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The rows that an {@link Operand} gives. Unless they are stored or are elements, stages will have
 * to keep them in a table, which gets just the columns that turn out to be read. Immutable.
 */
sealed interface Origin {
  Stream<Expr.Column> allColumns();

  /** Returns what tells its rows apart, in the order of its table's key. */
  List<KeyPart> identity();

  /** Returns how many of those a slice of that table must be given, to lie in one row. */
  default int keySize() {
    return identity().size();
  }

  /** Errs towards true. */
  boolean mayBeNull(Expr.Column column);

  /** Returns what to call it, in the purpose of a table. */
  String label();

  /**
   * A family or a view.
   *
   * @param table the family, or a unique view that is looked up by its own key
   */
  record Stored(FromItem item, FamilySchema table) implements Origin {
    @Override
    public Stream<Expr.Column> allColumns() {
      return item.family().fieldNames().stream().map(item::column);
    }

    @Override
    public List<KeyPart> identity() {
      return table.identity().stream()
          .map(field -> new KeyPart(item.column(field.name()), field.direction(), field.name()))
          .toList();
    }

    @Override
    public int keySize() {
      return table.key().size();
    }

    @Override
    public boolean mayBeNull(Expr.Column column) {
      return item.family().field(item.fieldOf(column).orElseThrow()).nullable();
    }

    @Override
    public String label() {
      return item.named().name().name().toString();
    }
  }

  /**
   * The elements of a collection, which may read earlier operands.
   *
   * @param columns the key of each if it has one, its value, and its place
   */
  record Unnested(Expr collection, List<Expr.Column> columns) implements Origin {
    @Override
    public Stream<Expr.Column> allColumns() {
      return columns.stream();
    }

    /** The elements of a field's set are all different, as are the keys of its map. */
    private boolean areDistinct() {
      return collection instanceof Expr.Column
          && columns.get(0).type().isOrdered()
          && collection
              .type()
              .elements()
              .filter(each -> each.isSet() || each.keys() != null)
              .isPresent();
    }

    @Override
    public List<KeyPart> identity() {
      return List.of(
          areDistinct()
              ? new KeyPart(columns.get(0), Direction.ASC, Name.of("element"))
              : new KeyPart(Iterables.getLast(columns), Direction.ASC, Name.of("place")));
    }

    @Override
    public boolean mayBeNull(Expr.Column column) {
      return !column.equals(identity().get(0).value());
    }

    @Override
    public String label() {
      return "elements";
    }
  }

  /** The rows of a chain, with the columns of all its operands. */
  record Joined(Chain chain) implements Origin {
    @Override
    public Stream<Expr.Column> allColumns() {
      return chain.columns();
    }

    @Override
    public List<KeyPart> identity() {
      return chain.identity();
    }

    @Override
    public int keySize() {
      return chain.driver().origin().keySize();
    }

    @Override
    public boolean mayBeNull(Expr.Column column) {
      return chain.nullability().mayBeNull(column);
    }

    @Override
    public String label() {
      return "joined rows";
    }
  }

  /**
   * The groups of a chain's rows.
   *
   * @param shared its columns that are equal throughout a group, each with its value in a member
   * @param aggregates its other columns
   * @param isTotal whether there is one group, even with no members
   */
  record Grouped(
      Chain members,
      List<KeyPart> identity,
      Map<Expr.Column, Expr> shared,
      List<Aggregate> aggregates,
      boolean isTotal)
      implements Origin {
    @Override
    public Stream<Expr.Column> allColumns() {
      return Stream.concat(
          shared.keySet().stream(), aggregates.stream().map(each -> (Expr.Column) each.result()));
    }

    @Override
    public boolean mayBeNull(Expr.Column column) {
      Nullability ofMembers = members.nullability();
      Expr value = shared.get(column);
      if (value != null) {
        return ofMembers.mayBeNull(value);
      }
      Aggregate aggregate =
          Iterables.find(aggregates, each -> each.position() == column.position());
      return aggregate.function() != Aggregate.Function.COUNT
          && (isTotal
              || aggregate.mayGiveNull()
              || ofMembers.mayBeNull(requireNonNull(aggregate.argument())));
    }

    @Override
    public String label() {
      return "groups";
    }
  }

  /**
   * The rows of several chains, one after another.
   *
   * @param key the number of a row's branch, its driver's marker, and its fan's
   */
  record United(List<Branch> branches, List<Expr.Column> key, List<Expr.Column> columns)
      implements Origin {
    /** A chain, and what it gives for each column. */
    record Branch(Chain rows, List<Expr> values) {}

    @Override
    public Stream<Expr.Column> allColumns() {
      return Stream.concat(key.stream(), columns.stream());
    }

    @Override
    public List<KeyPart> identity() {
      return Streams.zip(
              key.stream(),
              Stream.of("branch", "record", "match"),
              (column, name) -> new KeyPart(column, Direction.ASC, Name.of(name)))
          .toList();
    }

    @Override
    public int keySize() {
      return 2;
    }

    @Override
    public boolean mayBeNull(Expr.Column column) {
      int index = columns.indexOf(column);
      return index >= 0
          && branches.stream()
              .anyMatch(each -> each.rows().nullability().mayBeNull(each.values().get(index)));
    }

    @Override
    public String label() {
      return "united rows";
    }
  }
}
