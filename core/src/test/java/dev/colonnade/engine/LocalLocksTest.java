package dev.colonnade.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.errors.StoreUnavailableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class LocalLocksTest {
  private final LocalLocks locks = new LocalLocks(true, Duration.ofMillis(20));

  @Test
  void aWriterGivesUpOnAnOpenTransactionAndNamesItsThread() {
    Locks.Lock forgotten = locks.forOpenTransaction();
    assertThatThrownBy(CompletableFuture.supplyAsync(locks::forStatement)::join)
        .hasCauseInstanceOf(StoreUnavailableException.class)
        .hasMessageContaining(
            "the thread '" + Thread.currentThread().getName() + "' has a transaction open");
    forgotten.close();
    assertThat(locks.forUpkeep()).isPresent();
  }

  @Test
  void aWriterWaitsForAStatementHoweverLongItTakes() {
    Locks.Lock statement = locks.forStore();
    CompletableFuture<Locks.Lock> next = CompletableFuture.supplyAsync(locks::forStatement);
    assertThatThrownBy(() -> next.get(200, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    statement.close();
    assertThat(next.join()).isNotNull();
  }

  @Test
  void closingALockAgainLeavesTheNextHolderAlone() {
    Locks.Lock first = locks.forStore();
    first.close();
    locks.forStore();
    first.close();
    assertThat(locks.forUpkeep()).isEmpty();
  }
}
