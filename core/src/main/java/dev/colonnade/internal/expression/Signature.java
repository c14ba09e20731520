package dev.colonnade.internal.expression;

import com.google.common.base.CharMatcher;
import java.util.List;

/**
 * How a function, an aggregate or a window function is called.
 *
 * @param form as a message shows it: {@code round(number [, digits])}. What is in brackets may be
 *     left out, and {@code …} repeats the last parameter.
 */
public record Signature(String form, List<Parameter> parameters) {
  /** Returns the signature that has this form, with a parameter for each argument that it names. */
  public static Signature of(String form, Parameter... parameters) {
    return new Signature(form, List.of(parameters));
  }

  /** Returns the name of the function, or the sign of the operator. */
  public String name() {
    return form.substring(0, form.indexOf('('));
  }

  /** Returns whether a call may have this many arguments. */
  public boolean takes(int count) {
    return count >= parameters.size() - CharMatcher.is('[').countIn(form.substring(name().length()))
        && (count <= parameters.size() || form.contains("…"));
  }

  /** Returns the parameter for an argument of a call that it {@link #takes}. */
  public Parameter parameter(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }
}
