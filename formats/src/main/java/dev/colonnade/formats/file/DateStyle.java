package dev.colonnade.formats.file;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the options say of a file's dates. */
public record DateStyle(
    @Nullable Order order, @Nullable DateTimeFormatter pattern, @Nullable Epoch epoch) {
  /** In which order a file writes day, month and year. */
  public enum Order {
    DMY,
    MDY,
    YMD
  }

  /** What a number that is a time counts, and since when. */
  public enum Epoch {
    SECONDS("1", 0),
    MILLISECONDS("1e-3", 0),
    MICROSECONDS("1e-6", 0),
    NANOSECONDS("1e-9", 0),
    /** Days since 30 December 1899. */
    SPREADSHEET("86400", -2_209_161_600L);

    private final BigDecimal seconds;
    private final long start;

    Epoch(String seconds, long start) {
      this.seconds = new BigDecimal(seconds);
      this.start = start;
    }

    /** Returns the one that puts the number nearest to the present. */
    public static Epoch likelyFor(BigDecimal count) {
      int digits = count.toBigInteger().abs().toString().length();
      return digits <= 5 ? SPREADSHEET : values()[Ints.constrainToRange((digits - 9) / 3, 0, 3)];
    }

    public Instant timeOf(BigDecimal count) {
      BigDecimal since =
          count.multiply(seconds).setScale(this == SPREADSHEET ? 0 : 9, RoundingMode.HALF_UP);
      return Instant.ofEpochSecond(
          start + since.toBigInteger().longValueExact(),
          since.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }
  }

  /** Reads the option {@code date_format}. */
  public static DateTimeFormatter patternOf(String text) {
    try {
      DateTimeFormatter pattern =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(text)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      // YYYY, DD and mm are common slips, and hh without its a: with them no date comes back whole.
      ZonedDateTime sample = ZonedDateTime.of(2010, 12, 31, 20, 0, 0, 0, ZoneOffset.UTC);
      TemporalAccessor read = pattern.parse(pattern.format(sample));
      checkArgument(
          !text.contains("%")
              && LocalDate.from(read).getYear() == sample.getYear()
              && !read.isSupported(ChronoField.HOUR_OF_AMPM)
                  == !read.isSupported(ChronoField.HOUR_OF_DAY)
              && !read.isSupported(ChronoField.MINUTE_OF_HOUR)
                  == !read.isSupported(ChronoField.NANO_OF_DAY));
      return pattern;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new InvalidInputException(
          Values.describe(text) + " is no pattern of a whole date",
          "write it as Java does: 'dd/MM/yy', or 'yyyyMMdd HH:mm:ss'");
    }
  }
}
