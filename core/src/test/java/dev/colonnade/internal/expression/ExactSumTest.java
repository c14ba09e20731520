package dev.colonnade.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ExactSumTest {
  private static List<@Nullable Object> stored(ExactSum sum) {
    List<@Nullable Object> out = new ArrayList<>();
    sum.write(out);
    return out;
  }

  @Test
  void dependsOnlyOnTheTermsThatItHasNow() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      // One scale and many digits overflow a long soonest.
      int scales = 1 + seed % 4;
      List<BigDecimal> terms = new ArrayList<>();
      ExactSum sum = new ExactSum();
      for (int i = 0; i < 1500; i++) {
        if (!terms.isEmpty() && random.nextInt(4) == 0) {
          sum.change(terms.remove(random.nextInt(terms.size())), -1);
        } else {
          BigInteger digits = new BigInteger(seed % 3 == 0 ? 62 : 56, random);
          terms.add(
              new BigDecimal(seed % 5 == 0 ? digits.negate() : digits, 2 - random.nextInt(scales)));
          sum.add(Iterables.getLast(terms));
        }
      }
      ExactSum fresh = new ExactSum();
      Lists.reverse(terms).forEach(fresh::add);
      assertThat(stored(sum)).as("seed %s", seed).isEqualTo(stored(fresh));
      assertThat(List.of(sum.total(), ExactSum.read(stored(sum).iterator()).total()))
          .as("seed %s", seed)
          .containsOnly(terms.stream().reduce(BigDecimal.ZERO, BigDecimal::add));
    }
  }
}
