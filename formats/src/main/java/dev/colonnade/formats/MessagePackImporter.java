package dev.colonnade.formats;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.Archives;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.values.Field;
import dev.colonnade.values.RecordStream;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Imports MessagePack arrays. As in Tarantool, each value must already be of its field's type. */
final class MessagePackImporter extends Importer {
  private final InputStream in;
  private final RecordStream records;
  private long number;

  MessagePackImporter(Path file, Layout layout, FieldSources sources, FileOptions options)
      throws IOException {
    super(layout, sources, options);
    this.in = Archives.open(file, options);
    this.records = new RecordStream(in);
  }

  @Override
  protected @Nullable EncodedRecord computeNext() {
    number++;
    try {
      RecordStream.Parts record = records.next(layout.identitySize());
      return record == null
          ? endOfData()
          : layout.encode(identityOf(record.key()), record.value(), number);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InvalidInputException e) {
      throw e.at("record " + number);
    }
  }

  private List<@Nullable Object> identityOf(Tuple key) {
    List<@Nullable Object> given = key.toList();
    List<@Nullable Object> identity = new ArrayList<>();
    for (int i = 0; i < layout.identitySize(); i++) {
      Field field = layout.fields().get(i);
      Object value = i < given.size() ? given.get(i) : null;
      if (value instanceof String text && Exporter.mayOutgrowTuples(field.type())) {
        identity.add(field.type().parse(text));
      } else {
        TupleFormat alone = TupleFormat.of(List.of(field));
        identity.add(alone.conform(Tuple.fromBytes(Tuple.of(value).toBytes())).get(0));
      }
    }
    return identity;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
