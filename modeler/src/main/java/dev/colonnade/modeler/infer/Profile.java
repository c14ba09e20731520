package dev.colonnade.modeler.infer;

import dev.colonnade.formats.DataFile;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.values.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What a file holds: a profile of each field, and the hashes of the first records. */
final class Profile {
  private static final int SAMPLED_CELLS = 1 << 20;
  private static final int SAMPLED_RECORDS = 20_000;

  private final DataFile data;
  private final Layout layout;
  final List<ColumnProfile> columns;

  /** For each of the first records, the hash of each of {@link #columns}. */
  final List<long[]> sample = new ArrayList<>();

  private long records;

  /** Reads the file. */
  Profile(DataFile data, List<Field> fields) {
    this.data = data;
    this.layout = Layout.detached(data.flat());
    this.columns = fields.stream().map(ColumnProfile::new).toList();
    int sampled = Math.min(SAMPLED_RECORDS, SAMPLED_CELLS / Math.max(1, fields.size()));
    forEach(
        columns,
        values -> {
          long[] hashes = new long[values.size()];
          Arrays.setAll(hashes, i -> columns.get(i).add(values.get(i)));
          if (records++ < sampled) {
            sample.add(hashes);
          }
        });
  }

  long records() {
    return records;
  }

  /**
   * Reads the file again, for the hash of some fields of each record, unless one of them is null.
   */
  void forEachHash(List<ColumnProfile> fields, LongConsumer action) {
    forEach(
        fields,
        values -> {
          long hash = 0;
          for (Object value : values) {
            if (value == null) {
              return;
            }
            hash = combine(hash, ColumnProfile.hashOf(value));
          }
          action.accept(hash);
        });
  }

  static long combine(long hash, long next) {
    return hash * 0x9E3779B97F4A7C15L + next;
  }

  private void forEach(List<ColumnProfile> fields, Consumer<List<@Nullable Object>> action) {
    List<Integer> positions =
        fields.stream().map(each -> layout.schema().indexOf(each.name())).toList();
    data.read(
        all -> {
          while (all.hasNext()) {
            StoredRecord record = all.next().toRecord(layout);
            @Nullable Object[] values = new Object[positions.size()];
            Arrays.setAll(values, i -> record.get(positions.get(i)));
            action.accept(Arrays.asList(values));
          }
          return this;
        });
  }
}
