package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.QualifiedName;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a stage that joins no table. Its rows follow from one record alone, so nothing is read. */
record Mapping(StageRows rows) implements Derivation {
  @Override
  public QualifiedName view() {
    return rows.target().layout().schema().name();
  }

  @Override
  public Layout source() {
    return rows.driver().layout();
  }

  @Override
  public List<Layout> targets() {
    return List.of(rows.target().layout());
  }

  @Override
  public boolean owns(Cell cell) {
    return rows.owns(cell);
  }

  @Override
  public void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out) {
    if (rows.driver().matters(before, after)) {
      StageRows.Pass pass = rows.new Pass(out);
      Map<byte[], byte[]> was = rowsOf(before, pass, thenItHadNone -> {});
      Map<byte[], byte[]> is = rowsOf(after, pass, out::refuse);
      is.forEach((key, payload) -> rows.target().change(key, was.remove(key), payload, out));
      was.forEach((key, payload) -> rows.target().change(key, payload, null, out));
    }
  }

  /** Returns the payloads of a record's rows, by their keys. */
  private Map<byte[], byte[]> rowsOf(
      @Nullable StoredRecord record, StageRows.Pass pass, Consumer<InvalidInputException> failed) {
    Map<byte[], byte[]> all = new TreeMap<>(Arrays::compareUnsigned);
    if (record != null) {
      StageRows.Pass.OfRecord own = pass.of(record, e -> failed.accept(blame(e, record)));
      for (Iterator<StageRows.Wanted> wanted = own.after(null); wanted.hasNext(); ) {
        StageRows.Wanted row = wanted.next();
        if (row.payload() != null) {
          all.put(Cut.join(requireNonNull(own.prefix()), row.name()), row.payload());
        }
      }
    }
    return all;
  }
}
