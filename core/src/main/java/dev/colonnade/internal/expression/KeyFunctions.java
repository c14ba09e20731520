package dev.colonnade.internal.expression;

import static dev.colonnade.internal.expression.Operator.internal;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Tuple;
import java.util.Collections;
import java.util.List;

/** What views compute to tell their rows apart. No statement can name these. */
public final class KeyFunctions {
  /** The type of what they give. */
  public static final FieldType BYTES = FieldType.named("BytesType");

  private static final Operator ORDER_BYTES =
      internal("ORDER_BYTES").nulls(Operator.Nulls.NEVER).computes(KeyFunctions::orderBytes);

  private static final Operator FINGERPRINT =
      internal("FINGERPRINT")
          .nulls(Operator.Nulls.NEVER)
          .computes(
              a ->
                  Bytes.copyOf(
                      Hashing.sha256().hashBytes(Tuple.copyOf(a.all()).toBytes()).asBytes()));

  private static final Operator COPIES =
      internal("COPIES")
          .computes(
              a ->
                  Collections.nCopies(
                      Ints.constrainToRange(Ints.saturatedCast(a.whole(0)), 0, Integer.MAX_VALUE),
                      true));

  static final List<Operator> ALL = List.of(ORDER_BYTES, FINGERPRINT, COPIES);

  private KeyFunctions() {}

  /**
   * Returns bytes that sort and are equal as a value does in a field of {@code type}, nulls last.
   */
  public static Expr orderBytes(Expr value, FieldType type) {
    return new Expr.Call(ORDER_BYTES, List.of(value, new Expr.Constant(null, type)), BYTES);
  }

  private static Bytes orderBytes(Arguments a) {
    ValueOrder order = new ValueOrder(a.typeOf(1));
    Object given = a.all().get(0);
    Object value = given == null || a.typeOf(0).equals(order.type()) ? given : order.exactly(given);
    KeyWriter out = new KeyWriter();
    out.writeByte(value != null ? 1 : given == null ? 2 : 3);
    if (value != null) {
      order.encode(value, Direction.ASC, out);
    }
    return Bytes.copyOf(out.toByteArray());
  }

  /** Returns the value of which an expression gives the {@link #orderBytes}, or else itself. */
  public static Expr valueIn(Expr key) {
    return key instanceof Expr.Call call && call.operator() == ORDER_BYTES
        ? call.operands().get(0)
        : key;
  }

  /** Returns bytes that are equal just if the values are, nulls and spellings included. */
  public static Expr fingerprint(List<? extends Expr> values) {
    return new Expr.Call(FINGERPRINT, List.copyOf(values), BYTES);
  }

  /** Returns a list with as many elements as a number says, or with none if that is negative. */
  public static Expr copies(Expr count) {
    return new Expr.Call(COPIES, List.of(count), Types.listOf(Types.BOOLEAN));
  }
}
