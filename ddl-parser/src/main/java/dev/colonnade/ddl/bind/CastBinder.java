package dev.colonnade.ddl.bind;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.internal.expression.Casts;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import java.util.List;
import java.util.Map;

/** Binds one CAST, or a literal that follows the name of its type. */
record CastBinder(Binder binder, Expression.Cast cast) {
  private static final int MOST_DIGITS = 1000;

  /** The names that SQL has and a schema has not, or for which a schema has a narrower type. */
  private static final Map<String, String> SQL_NAMES =
      Splitter.on(',')
          .withKeyValueSeparator('=')
          .split(
              "real=double,float=double,float4=FloatType,float8=double,double precision=double,"
                  + "numeric=DecimalType,decimal=DecimalType,dec=DecimalType,int2=smallint,int4=int,int8=bigint,char=text,character=text,character"
                  + " varying=text,bool=boolean,timestamptz=timestamp,bytea=blob");

  Expr bind() {
    Place place = cast.place();
    FieldType type =
        place.check(() -> FieldType.named(SQL_NAMES.getOrDefault(cast.type(), cast.type())));
    Expr converted = convert(cast.operand(), type);
    boolean isChar = cast.type().equals("char") || cast.type().equals("character");
    List<Integer> sizes = isChar && cast.sizes().isEmpty() ? List.of(1) : cast.sizes();
    if (sizes.isEmpty()) {
      return converted;
    } else if (type.equals(Types.TEXT) && sizes.size() == 1) {
      return binder.call(
          Operator.valueOf("LEFT"), List.of(converted, number(sizes.get(0))), type, place);
    } else if (type.kind() != Kind.DECIMAL) {
      throw place.error(
          cast.type() + " takes no such size",
          "write VARCHAR(length) or DECIMAL(digits, scale), or give none");
    }
    int precision = sizes.get(0);
    int scale = Iterables.get(sizes, 1, 0);
    if (precision < 1 || precision > MOST_DIGITS || scale > precision) {
      throw place.error(
          "a decimal has from 1 to " + MOST_DIGITS + " digits, of which its scale is a part",
          "DECIMAL(10, 2) has 8 digits before the point, and 2 after it");
    }
    return binder.call(
        Operator.FIT, List.of(converted, number(precision), number(scale)), type, place);
  }

  private Expr convert(Expression operand, FieldType type) {
    if (operand instanceof Literal literal) {
      return binder.literal(literal, type, new Readings.Converted(type));
    }
    Expr value = binder.bind(operand);
    if (!Casts.exists(value.type(), type)) {
      throw cast.place()
          .error(
              Binder.describe(operand, value) + ", which does not convert to " + cast.type(), null);
    }
    return value.type().equals(type)
        ? value
        : binder.call(Operator.CONVERT, List.of(value), type, cast.place());
  }

  private static Expr number(long value) {
    return new Expr.Constant(value, Types.INTEGER);
  }
}
