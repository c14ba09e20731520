package dev.colonnade.internal.expression;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class LikePatternTest {
  private static String draw(Random random, String... alphabet) {
    return random
        .ints(random.nextInt(7), 0, alphabet.length)
        .mapToObj(i -> alphabet[i])
        .collect(joining());
  }

  @Test
  void matchesAsARegularExpressionDoes() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String pattern = draw(random, "a", "b", "😀", "%", "%", "_");
      String text = draw(random, "a", "b", "😀");
      assertThat(LikePattern.parse(pattern, null).matches(text))
          .as("%s LIKE %s", text, pattern)
          .isEqualTo(text.matches(pattern.replace("%", ".*").replace('_', '.')));
    }
  }
}
