package dev.colonnade.internal.expression;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableListMultimap.flatteningToImmutableListMultimap;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.List;

/** Every {@link Operator}, by the name that is stored and by those that statements use. */
public final class Registry {
  private static final List<Operator> BASIC =
      List.of(
          Operator.AND,
          Operator.OR,
          Operator.NOT,
          Operator.IS_NULL,
          Operator.CASE,
          Operator.COALESCE,
          Operator.IN,
          Operator.SET,
          Operator.SET_OF_ELEMENTS,
          Operator.LIKE,
          Operator.PATTERN,
          Operator.FOLD_CASE,
          Operator.CONCAT,
          Operator.CAST,
          Operator.CONVERT,
          Operator.FIT);

  private static final ImmutableMap<String, Operator> STORED =
      Maps.uniqueIndex(
          Iterables.concat(
              List.of(
                  BASIC,
                  NumberFunctions.ALL,
                  TextFunctions.ALL,
                  TimeFunctions.ALL,
                  CollectionFunctions.ALL,
                  KeyFunctions.ALL)),
          Operator::name);

  private static final ImmutableListMultimap<String, Operator> CALLED =
      STORED.values().stream()
          .collect(flatteningToImmutableListMultimap(each -> each, Operator::spellings))
          .inverse();

  private Registry() {}

  /**
   * Returns the functions of a name in lower case, in the order in which a call tries them. The
   * operators {@code + - * /} on other values than numbers, {@code []}, {@code CONTAINS} and {@code
   * CONTAINS KEY} are here too.
   */
  public static List<Operator> overloads(String name) {
    return CALLED.get(name);
  }

  /** Returns the names that a statement can write before a parenthesis. */
  public static List<String> names() {
    return CALLED.keySet().stream().filter(name -> Ascii.isLowerCase(name.charAt(0))).toList();
  }

  static Operator stored(String name) {
    Operator operator = STORED.get(name);
    checkArgument(operator != null, "no operator is named %s", name);
    return requireNonNull(operator);
  }
}
