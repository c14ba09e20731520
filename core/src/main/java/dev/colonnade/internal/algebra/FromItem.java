package dev.colonnade.internal.algebra;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.RecordFields;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;

/**
 * A family or view that a statement names, and where its fields are in the rows of that statement.
 *
 * @param name what qualifies its fields
 * @param named the family or view, whose fields can be named
 * @param family whose fields the rows have, as {@link RecordFields} lays them out
 * @param offset the position of the first of those
 */
public record FromItem(Name name, FamilySchema named, FamilySchema family, int offset) {
  /** The field that keeps the records of a file in their order, and that no * stands for. */
  public static final Name RECORD_NUMBER = Name.of("(record)");

  /** Returns a field of {@link #family}. */
  public Expr.Column column(Name field) {
    return new Expr.Column(offset + family.indexOf(field), family.field(field).type());
  }

  /** Returns fields of {@link #family}. */
  public List<Expr> columns(List<Name> fields) {
    return fields.stream().<Expr>map(this::column).toList();
  }

  /** Returns the field that an expression is, if it is one of these. */
  public Optional<Name> fieldOf(Expr expr) {
    return expr instanceof Expr.Column column
            && holds(column.position())
            && column.position() < end() - RecordFields.EXTRA
        ? Optional.of(family.fieldNames().get(column.position() - offset))
        : Optional.empty();
  }

  /** Returns the start of the period that a time bucket of these records holds. */
  public Expr periodOf(Bucket bucket) {
    return new Expr.Call(
        Operator.startOf(bucket.unit()),
        List.of(column(bucket.field())),
        bucket.unit() == Bucket.Unit.HOUR ? Types.TIMESTAMP : Types.DATE);
  }

  /** Returns whether a position of the row is one of its own. */
  public boolean holds(int position) {
    return position >= offset && position < end();
  }

  /** Returns the position after its own. */
  public int end() {
    return offset + family.fields().size() + RecordFields.EXTRA;
  }
}
