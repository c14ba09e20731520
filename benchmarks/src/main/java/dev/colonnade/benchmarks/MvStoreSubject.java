package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;
import org.h2.mvstore.type.StringDataType;

/** H2's MVStore: one map, with keys of a type of their own so that nothing is decoded twice. */
final class MvStoreSubject implements Subject {
  record Key(long game, long points, long player) {}

  private final MVStore store;
  private final MVMap<Key, String> scores;
  private final boolean durable;

  MvStoreSubject(Path directory, boolean durable) {
    this.store =
        new MVStore.Builder()
            .fileName(directory.resolve("data.mv").toString())
            .cacheSize(MEMORY_MIB)
            .autoCommitDisabled()
            .autoCommitBufferSize(0)
            .open();
    this.scores =
        store.openMap(
            "scores",
            new MVMap.Builder<Key, String>()
                .keyType(new KeyType())
                .valueType(StringDataType.INSTANCE));
    this.durable = durable;
  }

  @Override
  public long topTen(long game) {
    Cursor<Key, String> cursor = scores.cursor(new Key(game, Long.MAX_VALUE, 0));
    long sum = 0;
    for (int i = 0; i < 10 && cursor.hasNext() && cursor.next().game() == game; i++) {
      sum = Score.fold(sum, cursor.getKey().points(), cursor.getKey().player(), cursor.getValue());
    }
    return sum;
  }

  @Override
  public long get(long game, long points, long player) {
    return Score.fold(0, points, player, requireNonNull(scores.get(new Key(game, points, player))));
  }

  @Override
  public long scan() {
    long sum = 0;
    for (Cursor<Key, String> cursor = scores.cursor(null); cursor.hasNext(); ) {
      Key key = cursor.next();
      sum = Score.fold(sum, key.points(), key.player(), cursor.getValue()) + key.game();
    }
    return sum;
  }

  @Override
  public synchronized void put(List<Score> records) {
    records.forEach(
        score -> scores.put(new Key(score.game(), score.points(), score.player()), score.nick()));
    store.commit();
    if (durable) {
      store.sync();
    }
  }

  @Override
  public void close() {
    store.close();
  }

  private static final class KeyType extends BasicDataType<Key> {
    @Override
    public int compare(Key a, Key b) {
      if (a.game() != b.game()) {
        return Long.compare(a.game(), b.game());
      }
      return a.points() != b.points()
          ? Long.compare(b.points(), a.points())
          : Long.compare(a.player(), b.player());
    }

    @Override
    public int getMemory(Key key) {
      return 40;
    }

    @Override
    public void write(WriteBuffer out, Key key) {
      out.putLong(key.game()).putLong(key.points()).putLong(key.player());
    }

    @Override
    public Key read(ByteBuffer in) {
      return new Key(in.getLong(), in.getLong(), in.getLong());
    }

    @Override
    public Key[] createStorage(int size) {
      return new Key[size];
    }
  }
}
