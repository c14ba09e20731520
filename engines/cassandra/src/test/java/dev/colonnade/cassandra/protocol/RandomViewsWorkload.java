package dev.colonnade.cassandra.protocol;

import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.sql.ViewComparison;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/** Random writes under random views, which SQLite judges. The last views are made meanwhile. */
final class RandomViewsWorkload implements Workload {
  private static final int MADE_MEANWHILE = 3;

  private final ViewComparison views;
  private final List<String> first;
  private final Deque<String> unmade;

  RandomViewsWorkload(long seed) {
    this.views = ViewComparison.forCluster(new Random(seed));
    List<String> schema = views.schema();
    int early = schema.size() - MADE_MEANWHILE;
    this.first = schema.subList(0, early);
    this.unmade = new ArrayDeque<>(schema.subList(early, schema.size()));
  }

  @Override
  public String families() {
    return String.join(";", first) + ";";
  }

  @Override
  public void act(Host host, int client) {
    Simulation time = host.world().time();
    String view = unmade.peek();
    if (view == null || !time.oneIn(15)) {
      host.attempt(views.write(time.random()));
    } else if (view.contains("UNIQUE")
        || host.attempt(view.replaceFirst("VIEW", "VIEW IF NOT EXISTS")) == Outcome.MADE) {
      unmade.remove(view);
    }
  }

  @Override
  public void check(Host reader) {
    views.check(Session.on(reader.store()));
  }
}
