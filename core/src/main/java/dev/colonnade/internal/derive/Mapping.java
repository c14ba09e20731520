package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.QualifiedName;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
      Map<byte[], byte[]> was = rowsOf(before, thenItHadNone -> {}, out);
      Map<byte[], byte[]> is = rowsOf(after, out::refuse, out);
      byte[] prefix = rows.prefixOf(requireNonNullElse(after, before));
      if (prefix != null) {
        is.forEach(
            (name, payload) ->
                rows.target().change(Cut.join(prefix, name), was.remove(name), payload, out));
        was.forEach(
            (name, payload) -> rows.target().change(Cut.join(prefix, name), payload, null, out));
      }
    }
  }

  private Map<byte[], byte[]> rowsOf(
      @Nullable StoredRecord record, Consumer<InvalidInputException> failed, Output out) {
    Map<byte[], byte[]> all = new TreeMap<>(Arrays::compareUnsigned);
    if (record != null) {
      rows.new Pass(out)
          .of(record, e -> failed.accept(blame(e, record)))
          .after(null)
          .forEachRemaining(
              each ->
                  Optional.ofNullable(each.payload())
                      .ifPresent(payload -> all.put(each.name(), payload)));
    }
    return all;
  }
}
