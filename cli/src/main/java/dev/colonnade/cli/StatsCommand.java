package dev.colonnade.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.colonnade.RowKey;
import dev.colonnade.Store;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Lag;
import dev.colonnade.health.FamilyStats;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Show the size of each family and view, and its largest rows.",
    footer = {"", "Example:", "  colonnade stats --db school.db"})
final class StatsCommand extends StoreCommand {
  private static final List<String> HEADINGS =
      List.of(
          "family",
          "rows",
          "columns",
          "memtable_bytes",
          "sstable_bytes",
          "sstables",
          "largest_rows");

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or jsonl.")
  OutputFormat format = OutputFormat.TABLE;

  @Override
  int run(Console console) throws IOException {
    try (Store store = Stores.openToRead(location, console)) {
      format.print(HEADINGS, store.stats().stream().map(this::recordOf).iterator(), console);
      Lag lag = store.lag();
      if (lag.changes() > 0) {
        console.status(
            "views that join or group are up to "
                + Wording.count(lag.changes(), "change")
                + " behind, the oldest made "
                + Wording.count(lag.oldest().toSeconds(), "second")
                + " ago");
      }
    }
    return 0;
  }

  private List<@Nullable Object> recordOf(FamilyStats stats) {
    Object largest =
        format == OutputFormat.TABLE
            ? Wording.list(
                Lists.transform(
                    stats.largestRows(),
                    row ->
                        Wording.excerpt(RowKey.of(row.key().toArray()).toString())
                            + ": "
                            + row.columns()))
            : Lists.transform(
                stats.largestRows(),
                row ->
                    ImmutableMap.of(
                        "key", row.key(), "columns", row.columns(), "bytes", row.bytes()));
    Engine.TableSize size = stats.size();
    boolean known = !size.equals(Engine.TableSize.UNKNOWN);
    return Arrays.asList(
        stats.name().toString(),
        stats.rows(),
        stats.columns(),
        known ? size.memtableBytes() : null,
        known ? size.sstableBytes() : null,
        known ? size.sstables() : null,
        largest);
  }
}
