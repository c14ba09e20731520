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

  private static final Set<String> CATEGORIES =
      Set.of("status", "gender", "priority", "severity", "active", "enabled");
  private static final Set<String> SEQUENCES = Set.of("seq", "sequence", "position", "offset");

  private static final Set<String> INSTANTS =
      Set.of(
          "time",
          "timestamp",
          "datetime",
          "ts",
          "at",
          "epoch",
          "ms",
          "millis",
          "micros",
          "nanos",
          "created",
          "updated");

  private FieldNames() {}

  /** Returns whether it has a few values, however many records there are. */
  static boolean isCategory(Name field) {
    return CATEGORIES.contains(lastWord(field));
  }

  static boolean isBucket(Name field) {
    return lastWord(field).equals("bucket");
  }

  static boolean isSequence(Name field) {
    return SEQUENCES.contains(lastWord(field));
  }

  static boolean isId(Name field) {
    return Set.of("id", "uuid").contains(lastWord(field));
  }

  /** Returns whether it is {@code student_ids}, for {@code students}. */
  static boolean isIdsOf(Name field, Name family) {
    String name = squeezed(field.toString());
    return name.endsWith("ids")
        && isPluralOf(family, name.substring(0, name.length() - "ids".length()));
  }

  /**
   * Returns whether it is {@code users_by_email} or {@code user_by_email}, for {@code users} or
   * {@code users_by_id}.
   */
  static boolean isLookupOf(Name lookup, Name family) {
    String thing = lookup.folded().replaceFirst("e?s?_by_.*", "");
    return !thing.equals(lookup.folded())
        && family.folded().replaceFirst("e?s?(_by_.*)?$", "").equals(thing);
  }

  static boolean isPluralOf(Name family, String thing) {
    return Stream.of("", "s", "es")
        .anyMatch(plural -> squeezed(family.toString()).equals(squeezed(thing) + plural));
  }

  /** Returns whether it measures something, so that many records can share a value. */
  static boolean isQuantity(Name field, FieldType type) {
    String last = lastWord(field);
    // A grade in text may be a letter; a rank in numbers is a position, and so unique.
    return QUANTITIES.contains(last)
        || (type.kind().isNumeric()
            ? last.equals("grade") || last.equals("mark")
            : last.equals("rank"));
  }

  /** Returns whether it says when something happened, whatever its type. */
  static boolean isInstant(Name field) {
    return INSTANTS.contains(lastWord(field));
  }

  static boolean isId(KeyField field) {
    return field.type().kind() == Kind.UUID || isId(field.name());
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
