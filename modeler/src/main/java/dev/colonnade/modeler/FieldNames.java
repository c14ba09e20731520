package dev.colonnade.modeler;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the name of a field suggests about its values. */
final class FieldNames {
  private static final Pattern WORD_BREAK =
      Pattern.compile("[^\\p{L}\\d]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Set<String> QUANTITIES =
      Set.of(
          "score",
          "points",
          "rating",
          "amount",
          "price",
          "total",
          "cost",
          "balance",
          "salary",
          "quantity",
          "votes",
          "likes",
          "views",
          "count",
          "age",
          "weight");
  private static final Set<String> UNIQUE_BY_NATURE =
      Set.of(
          "email",
          "username",
          "login",
          "number",
          "code",
          "token",
          "slug",
          "sku",
          "isbn",
          "url",
          "key",
          "hash");

  private FieldNames() {}

  /** Returns whether it measures something, so that many records can share a value. */
  static boolean isQuantity(Name field, FieldType type) {
    String last = lastWord(field);
    // A grade in text may be a letter; a rank in numbers is a position, and so unique.
    return QUANTITIES.contains(last)
        || (type.kind().isNumeric()
            ? last.equals("grade") || last.equals("mark")
            : last.equals("rank"));
  }

  static boolean isId(KeyField field) {
    return field.type().kind() == Kind.UUID
        || Set.of("id", "uuid").contains(lastWord(field.name()));
  }

  static boolean isUniqueByNature(KeyField field) {
    return isId(field) || UNIQUE_BY_NATURE.contains(lastWord(field.name()));
  }

  /**
   * Returns whether it is {@code order_id} in {@code orders} or {@code orders_by_day}, or plain
   * {@code id}.
   */
  static boolean isIdOf(KeyField field, Name family) {
    String thing = squeezed(field.name().toString()).replaceFirst("(uu)?id$", "");
    String subject = squeezed(family.toString().replaceFirst("(?i)_by_.*", ""));
    return isId(field)
        && (thing.isEmpty()
            || Stream.of("", "s", "es").anyMatch(plural -> subject.endsWith(thing + plural)));
  }

  private static String squeezed(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "");
  }

  private static String lastWord(Name field) {
    return Iterables.getLast(Splitter.on(WORD_BREAK).omitEmptyStrings().split(field.toString()), "")
        .toLowerCase(Locale.ROOT);
  }
}
