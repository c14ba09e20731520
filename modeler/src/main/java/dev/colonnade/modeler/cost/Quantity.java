package dev.colonnade.modeler.cost;

import dev.colonnade.ddl.tree.Amount;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A number of records or of values, which may be NaN for one that is not known.
 *
 * @param size what it comes to
 * @param rate how fast it grows until then, each second; or 0
 */
record Quantity(double size, double rate) {
  static final Quantity ONE = of(1);
  static final Quantity UNKNOWN = of(Double.NaN);

  Quantity {
    rate = Double.isNaN(rate) ? 0 : rate;
  }

  static Quantity of(double size) {
    return new Quantity(size, 0);
  }

  /** A rate goes on for so many {@code seconds}. */
  static Quantity of(@Nullable Amount amount, double seconds) {
    if (amount == null) {
      return UNKNOWN;
    }
    double rate = amount.per() == null ? 0 : amount.number() / amount.per().toSeconds();
    return rate == 0 ? of(amount.number()) : new Quantity(rate * seconds, rate);
  }

  boolean isKnown() {
    return !Double.isNaN(size);
  }

  Quantity or(Quantity other) {
    return isKnown() ? this : other;
  }

  Quantity times(double factor) {
    return new Quantity(size * factor, rate * factor);
  }

  /** Of two that grow, one is taken at its full size. */
  Quantity times(Quantity other) {
    return new Quantity(size * other.size, Math.max(rate * other.size, other.rate * size));
  }

  Quantity plus(Quantity other) {
    return new Quantity(size + other.size, rate + other.rate);
  }

  /** Returns the smaller of two; this, if the other is unknown. */
  Quantity atMost(Quantity other) {
    return other.size < size ? other : this;
  }

  @Nullable Amount toAmount() {
    return !isKnown()
        ? null
        : rate > 0 ? new Amount(rate, Duration.ofSeconds(1)) : new Amount(size, null);
  }
}
