package dev.colonnade.values;

import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import java.time.Instant;

/** Datetimes by instant, to the nanosecond. The offset and zone are spelling. */
final class DateTimeOrder implements ColumnComparator<DateTime> {
  @Override
  public String name() {
    return "datetime";
  }

  @Override
  public Class<DateTime> valueType() {
    return DateTime.class;
  }

  @Override
  public int compare(DateTime left, DateTime right) {
    return left.instant().compareTo(right.instant());
  }

  @Override
  public void encode(DateTime value, KeyWriter out) {
    Instant instant = value.instant();
    out.writeSigned(instant.getEpochSecond(), Long.BYTES);
    out.writeUnsigned(instant.getNano(), Integer.BYTES);
  }

  @Override
  public void skip(KeyReader in) {
    in.readRaw(Long.BYTES + Integer.BYTES);
  }
}
