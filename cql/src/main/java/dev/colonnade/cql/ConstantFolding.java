package dev.colonnade.cql;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import java.util.Objects;
import java.util.stream.Stream;

/** Works out the values that are plain from the text of a statement, such as {@code 1 + 2}. */
final class ConstantFolding {
  private ConstantFolding() {}

  /** Returns whether two values of a type are known to differ, whatever is bound to markers. */
  static boolean surelyDiffer(Term one, Term other, CqlType type) {
    if (!(fold(one, type) instanceof Term.Constant left)
        || !(fold(other, type) instanceof Term.Constant right)) {
      return false;
    }
    String a = left.text();
    String b = right.text();
    if (isInteger(type)) {
      return !Objects.equals(Longs.tryParse(a), Longs.tryParse(b));
    } else if (type.is("float", "double")) {
      return !Objects.equals(Doubles.tryParse(a), Doubles.tryParse(b));
    } else if (type.is("text", "ascii")) {
      return !a.equals(b);
    }
    // One time can be written with more or fewer parts.
    boolean areWrittenAlike =
        left.form() == right.form() && (!type.is("timestamp", "time") || a.length() == b.length());
    return areWrittenAlike && !a.equalsIgnoreCase(b);
  }

  private static boolean isInteger(CqlType type) {
    return type.is("tinyint", "smallint", "int", "bigint", "varint");
  }

  /** Returns a constant, or the term itself if its value is not known. */
  private static Term fold(Term term, CqlType type) {
    boolean onlyWraps =
        (term instanceof Term.Typed typed && !typed.converts())
            || (term instanceof Term.Sequence
                && term.parts().size() == 1
                && type.kind() == CqlType.Kind.NATIVE);
    if (onlyWraps) {
      return fold(term.parts().get(0), type);
    } else if (term instanceof Term.Arithmetic arithmetic && isInteger(type)) {
      long[] operands =
          arithmetic.parts().stream()
              .flatMap(part -> Stream.ofNullable(Longs.tryParse(fold(part, type).toString())))
              .mapToLong(Long::longValue)
              .toArray();
      if (operands.length == arithmetic.parts().size()) {
        return compute(operands, arithmetic);
      }
    }
    return term;
  }

  private static Term compute(long[] operands, Term.Arithmetic arithmetic) {
    long sum = 0;
    long product = operands.length == 1 ? -operands[0] : operands[0];
    for (int i = 1; i < operands.length; i++) {
      String sign = arithmetic.signs().get(i - 1);
      long operand = operands[i];
      if (sign.equals("+") || sign.equals("-")) {
        sum += product;
        product = sign.equals("+") ? operand : -operand;
      } else if (sign.equals("*")) {
        product *= operand;
      } else if (operand == 0) {
        return arithmetic;
      } else {
        product = sign.equals("/") ? product / operand : product % operand;
      }
    }
    return new Term.Constant(
        Term.Constant.Form.INTEGER, Long.toString(sum + product), arithmetic.place());
  }
}
