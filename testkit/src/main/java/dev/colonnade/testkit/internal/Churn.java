package dev.colonnade.testkit.internal;

import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.time.Duration;
import java.util.function.Consumer;

/** Endless writes that leave {@link #LIVE} records, the oldest at the head of one row. */
public enum Churn {
  /** Ten writes a second, each of which expires. */
  TTL(" WITH ttl = 100", Duration.ofMillis(100)),
  /** An insert at one end and a delete at the other, every five minutes. */
  QUEUE("", Duration.ofMinutes(5));

  /** How many records are there after any number of steps. */
  public static final int LIVE = 1000;

  private final String settings;
  private final long millisAStep;

  Churn(String settings, Duration step) {
    this.settings = settings;
    this.millisAStep = step.toMillis();
  }

  /** Returns the schema, whose family is {@code events}. */
  public Schema schema() {
    return Ddl.schema(
        "CREATE COLUMN FAMILY events (COLUMN (n bigint), VALUE (text text))" + settings);
  }

  /** Makes the steps from {@code from} to just before {@code to}, and reads nothing. */
  public void run(Store store, Consumer<Duration> wait, long from, long to) {
    Row events = store.family("events").row();
    for (long n = from; n < to; n++) {
      wait.accept(Duration.ofMillis(millisAStep));
      events.put(ColumnKey.of(n), Tuple.of("event " + n));
      if (this == QUEUE && n >= LIVE) {
        events.delete(ColumnKey.of(n - LIVE));
      }
    }
  }
}
