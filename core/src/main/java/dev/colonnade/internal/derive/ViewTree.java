package dev.colonnade.internal.derive;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tree that is stored for a view, in the one shape that its upkeep takes:
 *
 * <pre>
 * Project   the fields of a result
 *   Filter  HAVING
 *   Group   by the values that the members share, which start with the identity of the result
 *   Project those values, and then the arguments of the aggregates
 *   Filter  WHERE
 *   Join    a lookup of each source after the first
 *   Scan
 * </pre>
 *
 * Without groups it lacks the three nodes under the first. Its tables have just the {@linkplain
 * Computation.Source#fields fields} that are read, so that it stays right when a family gains
 * others.
 */
public final class ViewTree {
  private ViewTree() {}

  /** Returns the tables of such a tree, each after the one before. */
  public static List<FromItem> itemsOf(List<Computation.Source> sources) {
    List<FromItem> items = new ArrayList<>();
    for (Computation.Source source : sources) {
      List<Field> fields = source.fields();
      int keySize = source.identity().size();
      FamilySchema table =
          new FamilySchema(
              source.name(),
              fields.stream()
                  .limit(keySize)
                  .map(field -> new KeyField(field.name(), field.type(), Direction.ASC))
                  .toList(),
              null,
              List.of(),
              0,
              TupleFormat.of(fields.subList(keySize, fields.size())),
              0);
      items.add(
          new FromItem(
              source.name().name(),
              table,
              table,
              items.isEmpty() ? 0 : Iterables.getLast(items).end()));
    }
    return items;
  }

  /**
   * Returns rows with the record of {@code item} that has this identity and meets the condition, if
   * there is one.
   */
  public static Rel lookingUp(
      Rel rows, FromItem item, List<Expr> identity, @Nullable Expr condition, boolean outer) {
    List<Expr> key = item.columns(item.family().identityNames());
    Stream<Expr> equalities =
        Streams.zip(
            key.stream(),
            identity.stream(),
            (field, value) ->
                new Expr.Comparison(
                    ComparisonOperator.EQUAL,
                    List.of(field),
                    List.of(value),
                    List.of(new ValueOrder(field.type()))));
    return new Rel.Join(
        outer ? JoinKind.LEFT : JoinKind.INNER,
        rows,
        new Rel.Scan(item),
        Stream.concat(equalities, Stream.ofNullable(condition)).toList());
  }

  /** Returns the stored form of a tree. */
  public static Bytes toBytes(Rel.Project tree) {
    return PlanFormat.encode(tree);
  }

  /**
   * Returns a stored plan as a tree. One of format 2 starts with a number, where a tree has a word.
   */
  public static Bytes migrated(Bytes plan, List<Computation.Source> sources) {
    if (RowCodec.decodeAll(plan.toByteArray()).get(0) instanceof String) {
      return plan;
    }
    return toBytes(Format2Plan.decode(plan, itemsOf(sources)));
  }
}
