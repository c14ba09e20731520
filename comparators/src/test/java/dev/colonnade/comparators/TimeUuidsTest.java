package dev.colonnade.comparators;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimeUuidsTest {
  private static final Instant NOON = Instant.parse("2024-01-01T12:00:00Z");

  @Test
  void neverRepeatsAcrossThreadsWhileTheClockStandsStill() {
    TimeUuids generator = new TimeUuids(Clock.fixed(NOON, ZoneOffset.UTC), new Random(1));
    assertThat(
            IntStream.range(0, 100_000)
                .parallel()
                .mapToObj(unused -> generator.next())
                .distinct()
                .count())
        .isEqualTo(100_000);
  }

  @Test
  void tellsThePresentByDefault() {
    Instant before = Instant.now().minusSeconds(60);
    assertThat(TimeUuids.timeOf(new TimeUuids().next()))
        .isBetween(before, Instant.now().plusSeconds(60));
  }

  @Test
  void increasesWhenTheClockGoesBack() {
    Iterator<Instant> times = List.of(NOON, NOON.minusSeconds(60), NOON.plusSeconds(1)).iterator();
    TimeUuids generator =
        new TimeUuids(((InstantSource) times::next).withZone(ZoneOffset.UTC), new Random(1));
    List<UUID> ids = List.of(generator.next(), generator.next(), generator.next());
    assertThat(ids)
        .isSortedAccordingTo(Comparators.TIME_UUID)
        .allMatch(id -> id.version() == 1 && id.variant() == 2);
    assertThat(ids)
        .map(TimeUuids::timeOf)
        .containsExactly(NOON, NOON.plusNanos(100), NOON.plusSeconds(1));
  }

  @Test
  void generatorsAtOneInstantDifferAndLieWithinItsBounds() {
    Clock clock = Clock.fixed(NOON, ZoneOffset.UTC);
    Random random = new Random(2);
    List<UUID> ids = Stream.generate(() -> new TimeUuids(clock, random).next()).limit(100).toList();
    assertThat(ids).doesNotHaveDuplicates();
    assertThat(ids)
        .allMatch(
            id ->
                Comparators.TIME_UUID.compare(TimeUuids.least(NOON), id) < 0
                    && Comparators.TIME_UUID.compare(id, TimeUuids.greatest(NOON)) < 0);
  }
}
