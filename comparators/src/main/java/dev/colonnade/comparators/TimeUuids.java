package dev.colonnade.comparators;

import static com.google.common.base.Preconditions.checkArgument;

import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;

/**
 * Makes version 1 UUIDs, and converts between them and times. Thread-safe.
 *
 * <p>One generator's UUIDs strictly increase under TimeUUIDType, even while its clock stands still
 * or goes back. Those of different generators differ in 61 random bits.
 */
public final class TimeUuids {
  /** A UUID counts 100 ns ticks from 1582-10-15. */
  private static final Instant EPOCH = Instant.ofEpochSecond(-12_219_292_800L);

  private static final long TICKS_PER_SECOND = 10_000_000;
  private static final Instant END = timeOf(1L << 60);

  private final Clock clock;
  private final long tail;
  private final AtomicLong lastTicks = new AtomicLong(-1);

  /** Makes a generator on the system's clock, with a random node. */
  public TimeUuids() {
    this(Clock.systemUTC(), new SecureRandom());
  }

  /** Makes a generator that takes its times from {@code clock} and its node from {@code random}. */
  public TimeUuids(Clock clock, RandomGenerator random) {
    this.clock = clock;
    // The variant is binary 10; the multicast bit says that the node is no network card's address.
    this.tail = (random.nextLong() >>> 2) | Long.MIN_VALUE | (1L << 40);
  }

  /** Returns a UUID that is greater than every one that this generator has returned. */
  public UUID next() {
    long now = ticksOf(clock.instant());
    return of(lastTicks.updateAndGet(last -> Math.max(last + 1, now)), tail);
  }

  /** Returns the time in a version 1 UUID. */
  public static Instant timeOf(UUID uuid) {
    return timeOf(uuid.timestamp());
  }

  private static Instant timeOf(long ticks) {
    return EPOCH.plusSeconds(ticks / TICKS_PER_SECOND).plusNanos(ticks % TICKS_PER_SECOND * 100);
  }

  /** Returns the least UUID, under TimeUUIDType, that has this time. It is for bounds. */
  public static UUID least(Instant time) {
    return of(ticksOf(time), 0x8080808080808080L);
  }

  /** Returns the greatest UUID, under TimeUUIDType, that has this time. It is for bounds. */
  public static UUID greatest(Instant time) {
    return of(ticksOf(time), 0x7f7f7f7f7f7f7f7fL);
  }

  /** Returns whether a version 1 UUID can hold this time: from 1582 to 5236. */
  public static boolean canHold(Instant time) {
    return !time.isBefore(EPOCH) && time.isBefore(END);
  }

  static UUID of(long ticks, long tail) {
    long middle = (ticks >>> 32) & 0xffff;
    return new UUID((ticks << 32) | (middle << 16) | 0x1000 | ((ticks >>> 48) & 0xfff), tail);
  }

  private static long ticksOf(Instant time) {
    checkArgument(canHold(time), "a TimeUUID holds a time from %s to %s", EPOCH, END);
    long seconds = time.getEpochSecond() - EPOCH.getEpochSecond();
    return seconds * TICKS_PER_SECOND + time.getNano() / 100;
  }
}
