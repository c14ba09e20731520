package dev.colonnade.modeler.infer;

import com.google.common.base.Utf8;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Field;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.math.BigDecimal;
import java.util.LongSummaryStatistics;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one field of a file holds. Not thread-safe. */
final class ColumnProfile {
  private static final Pattern IDENTIFIER =
      Pattern.compile(
          "(?i:(.*_)?(id|uid|uuid|guid|key|code|no|number|email|email_address|login|username|sku|isbn)|(id|code)_.*)|.*\\p{Ll}(Id|ID)");

  final Field field;
  final DistinctCount distinct = new DistinctCount();
  final LongSummaryStatistics wholeNumbers = new LongSummaryStatistics();
  final LongSummaryStatistics textBytes = new LongSummaryStatistics();

  /** Whether some text is empty, or too long for a key. */
  private boolean hasOddText;

  ColumnProfile(Field field) {
    this.field = field;
  }

  /** Values that a key takes for the same have one hash; null has 0. */
  static long hashOf(@Nullable Object value) {
    HashFunction hash = Hashing.farmHashFingerprint64();
    if (value instanceof Long whole) {
      return hash.hashLong(whole).asLong();
    }
    return value == null
        ? 0
        : hash.hashUnencodedChars(
                (value instanceof BigDecimal decimal
                        ? decimal.stripTrailingZeros()
                        : value instanceof DateTime time ? time.instant() : value)
                    .toString())
            .asLong();
  }

  /** Returns the hash of the value. */
  long add(@Nullable Object value) {
    long hash = hashOf(value);
    if (value != null) {
      distinct.add(hash);
    }
    if (value instanceof Long whole) {
      wholeNumbers.accept(whole);
    } else if (value instanceof String text) {
      textBytes.accept(Utf8.encodedLength(text));
      hasOddText |= text.isEmpty() || text.length() > 1000;
    }
    return hash;
  }

  Name name() {
    return field.name();
  }

  Kind kind() {
    return field.type().kind();
  }

  /** Returns whether its name or its type says that it identifies something. */
  boolean isIdentifier() {
    return kind() == Kind.UUID || IDENTIFIER.matcher(name().toString()).matches();
  }

  /** Measurements and prose identify nothing, however unique they are. */
  boolean couldIdentify() {
    return !field.nullable()
        && !hasOddText
        && switch (kind()) {
          case INTEGER, UUID, DATE, INSTANT, DATETIME -> true;
          case TEXT -> isIdentifier() || textBytes.getAverage() <= 40;
          default -> false;
        };
  }

  /** Returns how many whole numbers there are from its least to its greatest. */
  double span() {
    return (double) wholeNumbers.getMax() - wholeNumbers.getMin() + 1;
  }
}
