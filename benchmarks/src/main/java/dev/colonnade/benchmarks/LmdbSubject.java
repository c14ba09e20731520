package dev.colonnade.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.lmdbjava.Cursor;
import org.lmdbjava.Dbi;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.GetOp;
import org.lmdbjava.Txn;

/**
 * LMDB, with keys packed by hand, and one read transaction and cursor that are renewed for each
 * read.
 */
final class LmdbSubject implements Subject {
  private final Env<ByteBuffer> env;
  private final Dbi<ByteBuffer> scores;
  private final Txn<ByteBuffer> reading;
  private final Cursor<ByteBuffer> cursor;
  private final ByteBuffer key = ByteBuffer.allocateDirect(24);
  private final ByteBuffer value = ByteBuffer.allocateDirect(64);

  LmdbSubject(Path directory, boolean durable) {
    env =
        Env.create()
            .setMapSize(1L << 32)
            .open(
                directory.toFile(),
                durable
                    ? new EnvFlags[] {EnvFlags.MDB_NOTLS}
                    : new EnvFlags[] {EnvFlags.MDB_NOTLS, EnvFlags.MDB_NOSYNC});
    scores = env.openDbi((byte[]) null);
    reading = env.txnRead();
    cursor = scores.openCursor(reading);
  }

  private ByteBuffer keyOf(long game, long points, long player) {
    return key.clear().putLong(game).putLong(Long.MAX_VALUE - points).putLong(player).flip();
  }

  private void renew() {
    reading.reset();
    reading.renew();
    cursor.renew(reading);
  }

  private long fold(long sum) {
    return Score.fold(
        sum,
        Long.MAX_VALUE - cursor.key().getLong(8),
        cursor.key().getLong(16),
        textOf(cursor.val()));
  }

  private static String textOf(ByteBuffer stored) {
    byte[] bytes = new byte[stored.remaining()];
    stored.get(0, bytes);
    return new String(bytes, UTF_8);
  }

  @Override
  public long topTen(long game) {
    renew();
    long sum = 0;
    boolean found = cursor.get(keyOf(game, Long.MAX_VALUE, 0), GetOp.MDB_SET_RANGE);
    for (int i = 1; found && cursor.key().getLong(0) == game; i++) {
      sum = fold(sum);
      found = i < 10 && cursor.next();
    }
    return sum;
  }

  @Override
  public long get(long game, long points, long player) {
    reading.reset();
    reading.renew();
    return Score.fold(0, points, player, textOf(scores.get(reading, keyOf(game, points, player))));
  }

  @Override
  public long scan() {
    renew();
    long sum = 0;
    for (boolean found = cursor.first(); found; found = cursor.next()) {
      sum = fold(sum) + cursor.key().getLong(0);
    }
    return sum;
  }

  @Override
  public synchronized void put(List<Score> records) {
    try (Txn<ByteBuffer> writing = env.txnWrite()) {
      for (Score score : records) {
        scores.put(
            writing,
            keyOf(score.game(), score.points(), score.player()),
            value.clear().put(score.nick().getBytes(UTF_8)).flip());
      }
      writing.commit();
    }
  }

  @Override
  public void close() {
    cursor.close();
    reading.close();
    env.close();
  }
}
