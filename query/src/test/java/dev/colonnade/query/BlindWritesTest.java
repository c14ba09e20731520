package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.Batch;
import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What is particular to Java and to migrations; the contract suite has the statements. */
class BlindWritesTest {
  private static final String HITS = "CREATE COLUMN FAMILY hits (COLUMN (n int), VALUE (v int))";
  private static final String BLIND = HITS + " WITH blind_writes = true;";
  private static final ColumnKey ONE = ColumnKey.of(1);

  private final Store store =
      Store.inMemory(Ddl.schema(BLIND + "CREATE COLUMN FAMILY plain (COLUMN (n int))"));
  private final Row hits = store.family("hits").row();
  private final Row plain = store.family("plain").row();

  private static void assertRefused(ThrowingCallable work, String effect) {
    assertThatThrownBy(work)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("'hits' has blind_writes, so " + effect);
  }

  @Test
  void noWriteDependsOnWhatIsStored() {
    hits.put(ONE, Tuple.of(1));
    Batch batch = store.batch();
    batch.on(hits).update(ONE, old -> Tuple.of(2));
    for (ThrowingCallable write :
        List.<ThrowingCallable>of(
            () -> hits.update(ONE, old -> Tuple.of(2)),
            () -> hits.merge(ONE, Tuple.of(2), (old, given) -> given),
            () -> hits.putIfAbsent(ColumnKey.of(2), Tuple.of(2)),
            batch::commit)) {
      assertRefused(write, "a write cannot depend on what is stored");
    }
    assertThat(hits.first(9)).extracting(column -> column.value().get(0)).containsExactly(1L);
  }

  @Test
  void aTransactionThatWritesToItIsRolledBack() {
    assertRefused(
        () ->
            store.transaction(
                tx -> {
                  tx.on(plain).put(ONE);
                  tx.on(hits).put(ONE, Tuple.of(1));
                }),
        "a transaction cannot write to it");
    assertThat(plain.first(9)).isEmpty();
  }

  @Test
  void aBatchIsAllBlindOrNotAtAll() {
    Batch mixed = store.batch();
    mixed.on(hits).put(ONE, Tuple.of(1));
    mixed.on(plain).put(ONE);
    assertRefused(mixed::commit, "it cannot be written atomically with 'plain'");
    assertThat(hits.first(9)).isEmpty();

    Batch blind = store.batch();
    blind.on(hits).put(ONE, Tuple.of(1));
    blind.on(hits).put(ColumnKey.of(2), Tuple.of(2));
    blind.on(hits).delete(ONE);
    blind.commit();
    assertThat(hits.first(9)).extracting(column -> column.value().get(0)).containsExactly(2L);
  }

  @Test
  void itIsTurnedOnOnlyWithoutViews() {
    Schema blind = Ddl.schema(BLIND);
    Store other = Store.inMemory(Ddl.schema(HITS + "; CREATE VIEW by_v FROM hits (COLUMN (v, n))"));
    Session session = Session.on(other);
    String update = "UPDATE hits SET v = 3 WHERE n = 1";
    session.execute("INSERT INTO hits VALUES (1, 2)");
    session.execute(update);

    assertRefused(() -> other.apply(blind, Migration.Removal.KEEP), "it cannot have views");
    assertThat(other.apply(blind, Migration.Removal.DROP).steps())
        .containsExactly(
            "drop view main.by_v", "main.hits: change blind_writes from false to true");
    assertRefused(() -> session.execute(update), "a write cannot depend on what is stored");
    assertThat(session.query("SELECT v FROM hits").toList()).containsExactly(Tuple.of(3));

    other.apply(Ddl.schema(HITS), Migration.Removal.DROP);
    session.execute(update);
  }
}
