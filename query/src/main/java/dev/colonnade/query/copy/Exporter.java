package dev.colonnade.query.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.text.CsvOutput;
import dev.colonnade.query.text.JsonLinesOutput;
import dev.colonnade.query.text.RecordOutput;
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
import org.jspecify.annotations.Nullable;

/** Writes every record of a family or view, as it is at one moment. */
record Exporter(RecordStore store, Layout layout, CopyOptions options) {

  /** Returns whether a key of this type can be a number or a time that MessagePack cannot carry. */
  static boolean mayOutgrowTuples(FieldType type) {
    return type.kind() == Kind.INSTANT
        || type.kind() == Kind.DATE
        || type.name().equals("DecimalType")
        || type.name().equals("IntegerType");
  }

  /** Returns the number of records. {@code out} is flushed, and stays open. */
  long writeTo(OutputStream out) throws IOException {
    try (RecordReader reader = store.read()) {
      RecordCursor records = reader.scan(layout);
      return options.format == FileFormat.MSGPACK
          ? writeMessagePack(records, new BufferedOutputStream(out, 1 << 16))
          : writeText(records, out);
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private long writeText(RecordCursor records, OutputStream out) throws IOException {
    Writer writer =
        new BufferedWriter(new OutputStreamWriter(out, options.encoding.newEncoder()), 1 << 16);
    List<String> headings = layout.fields().stream().map(field -> field.name().toString()).toList();
    List<Kind> kinds = layout.fields().stream().map(field -> field.type().kind()).toList();
    CsvOutput.Style style =
        new CsvOutput.Style(
            requireNonNullElse(options.delimiter, ','),
            requireNonNullElse(options.decimalMark, '.'),
            Iterables.getFirst(options.nullTexts, ""),
            kinds);
    RecordOutput output =
        options.format == FileFormat.CSV
            ? new CsvOutput(headings, style, writer)
            : new JsonLinesOutput(headings, kinds, writer);
    long count = 0;
    @Nullable Object[] values = new Object[headings.size()];
    for (; records.hasNext(); count++) {
      Arrays.setAll(values, records.next()::get);
      output.write(Arrays.asList(values));
    }
    output.finish();
    writer.flush();
    return count;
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

  /** What a tuple cannot hold goes as text. */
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
