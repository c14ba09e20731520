package dev.colonnade.formats;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.text.JsonLinesOutput;
import dev.colonnade.formats.text.RecordOutput;
import dev.colonnade.formats.xlsx.SheetOutput;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.RecordStream;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes every record of a family or view, as it is at one moment.
 *
 * @param fields the positions of those to write, in their order
 */
record Exporter(RecordStore store, Layout layout, List<Integer> fields, FileOptions options) {
  private static final int BUFFER = 1 << 16;

  /** Returns whether a key of this type can be a number or a time that MessagePack cannot carry. */
  static boolean mayOutgrowTuples(FieldType type) {
    return type.kind() == Kind.INSTANT
        || type.kind() == Kind.DATE
        || type.name().equals("DecimalType")
        || type.name().equals("IntegerType");
  }

  /** Returns the number of records. {@code out} is flushed, and stays open. */
  long writeTo(OutputStream out) throws IOException {
    GZIPOutputStream packed = options.isGzipped ? new GZIPOutputStream(out, BUFFER) : null;
    OutputStream bytes = new BufferedOutputStream(requireNonNullElse(packed, out), BUFFER);
    try (RecordReader reader = store.read(List.of(layout))) {
      RecordCursor records = reader.scan(layout);
      long count =
          options.format == FileFormat.MSGPACK
              ? writeMessagePack(records, bytes)
              : writeCells(records, bytes);
      if (packed != null) {
        packed.finish();
        out.flush();
      }
      return count;
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private long writeCells(RecordCursor records, OutputStream out) throws IOException {
    Writer writer =
        new BufferedWriter(new OutputStreamWriter(out, options.encoding.newEncoder()), BUFFER);
    RecordOutput output = outputTo(out, writer);
    long count = 0;
    @Nullable Object[] values = new Object[fields.size()];
    for (; records.hasNext(); count++) {
      StoredRecord record = records.next();
      Arrays.setAll(values, i -> record.get(fields.get(i)));
      output.write(Arrays.asList(values));
    }
    output.finish();
    writer.flush();
    return count;
  }

  private RecordOutput outputTo(OutputStream bytes, Writer text) throws IOException {
    List<Field> written = fields.stream().map(layout.fields()::get).toList();
    List<String> names = written.stream().map(field -> field.name().toString()).toList();
    List<Kind> kinds = written.stream().map(field -> field.type().kind()).toList();
    return switch (options.format) {
      case JSONL -> new JsonLinesOutput(names, kinds, text);
      case XLSX ->
          new SheetOutput(
              requireNonNullElse(options.sheet, layout.schema().name().name().toString()),
              options.expectsHeader() ? names : List.of(),
              kinds,
              bytes);
      default -> new DelimitedOutput(names, kinds, options, text);
    };
  }

  private static long writeMessagePack(RecordCursor records, OutputStream out) throws IOException {
    long count = 0;
    for (; records.hasNext(); count++) {
      StoredRecord record = records.next();
      RecordStream.write(
          Tuple.copyOf(Lists.transform(record.identity(), Exporter::portable)),
          record.value(),
          out);
    }
    out.flush();
    return count;
  }

  /** A key that a tuple cannot hold is written as text. */
  private static Object portable(Object component) {
    try {
      if (!(component instanceof String || component instanceof Long)) {
        Tuple.of(component).toBytes();
      }
      return component;
    } catch (InvalidInputException e) {
      return Values.toText(component);
    }
  }
}
