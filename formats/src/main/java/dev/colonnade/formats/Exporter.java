package dev.colonnade.formats;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Statement;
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
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.StoreContext;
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
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes records to a file, or to STDOUT, in the format that the options of a COPY say. */
public final class Exporter {
  private static final int BUFFER = 1 << 16;

  /** Returns whether a key of this type can be a number or a time that MessagePack cannot carry. */
  static boolean mayOutgrowTuples(FieldType type) {
    return type.kind() == Kind.INSTANT
        || type.kind() == Kind.DATE
        || type.name().equals("DecimalType")
        || type.name().equals("IntegerType");
  }

  private final NamedFile file;
  private final FileOptions options;
  private final StoreContext context;
  private final CopyStreams streams;

  /** Writes records to a stream that stays open, flushes it, and returns their number. */
  private interface Writing {
    long to(OutputStream out) throws IOException;
  }

  Exporter(NamedFile file, FileOptions options, StoreContext context, CopyStreams streams) {
    this.file = file;
    this.options = options;
    this.context = context;
    this.streams = streams;
  }

  /**
   * Checks the options of a COPY of results.
   *
   * @throws ScriptException if one is wrong
   */
  public static Exporter of(
      Statement.Export copy, Literals literals, StoreContext context, CopyStreams streams) {
    NamedFile file =
        copy.file() != null ? new NamedFile(copy.file()) : new NamedFile("STDOUT", copy.place());
    FileOptions options = file.optionsFor(FileOptions.Use.EXPORT, copy.settings(), literals);
    if (options.format == FileFormat.MSGPACK) {
      throw file.place()
          .error(
              "MessagePack has whole records of a family, and these are results",
              "write JSON Lines, CSV or a workbook");
    }
    return new Exporter(file, options, context, streams);
  }

  /** Writes the results of a SELECT, which have these fields. */
  public Copier.Report write(List<Field> fields, Iterator<Tuple> results) {
    return write(
        "", out -> writeCells("results", fields, Iterators.transform(results, Tuple::toList), out));
  }

  /**
   * Writes the fields at some positions of every record of a family or view, as it is at one
   * moment.
   */
  Copier.Report write(RecordStore store, Layout layout, List<Integer> positions) {
    String name = layout.schema().name().name().toString();
    return write(
        " from " + name,
        out -> {
          try (RecordReader reader = store.read(List.of(layout))) {
            RecordCursor records = reader.scan(layout);
            return options.format == FileFormat.MSGPACK
                ? writeMessagePack(records, out)
                : writeCells(
                    name,
                    Lists.transform(positions, layout.fields()::get),
                    Iterators.transform(records, record -> valuesOf(record, positions)),
                    out);
          }
        });
  }

  private static List<@Nullable Object> valuesOf(StoredRecord record, List<Integer> positions) {
    @Nullable Object[] values = new Object[positions.size()];
    Arrays.setAll(values, i -> record.get(positions.get(i)));
    return Arrays.asList(values);
  }

  private Copier.Report write(String origin, Writing records) {
    Path path = file.path();
    try {
      if (path != null && context.owns(path)) {
        throw new InvalidInputException("it is inside the store", "write it somewhere else");
      }
      long count =
          path == null
              ? pack(records, streams.out())
              : FileReplacement.write(path, out -> pack(records, out));
      return new Copier.Report(
          count, "copied " + Wording.count(count, "record") + origin + " to " + file);
    } catch (CharacterCodingException e) {
      throw file.place()
          .error(
              "some of the text cannot be written in " + options.encoding,
              "leave the encoding at UTF-8");
    } catch (IOException e) {
      throw path == null ? new UncheckedIOException(e) : file.failure("write", e);
    } catch (InvalidInputException e) {
      throw file.refusal(e);
    }
  }

  private long pack(Writing records, OutputStream out) throws IOException {
    GZIPOutputStream packed = options.isGzipped ? new GZIPOutputStream(out, BUFFER) : null;
    try {
      long count = records.to(new BufferedOutputStream(requireNonNullElse(packed, out), BUFFER));
      if (packed != null) {
        packed.finish();
        out.flush();
      }
      return count;
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private long writeCells(
      String title, List<Field> fields, Iterator<List<@Nullable Object>> records, OutputStream out)
      throws IOException {
    Writer writer =
        new BufferedWriter(new OutputStreamWriter(out, options.encoding.newEncoder()), BUFFER);
    RecordOutput output = outputTo(title, fields, out, writer);
    long count = 0;
    for (; records.hasNext(); count++) {
      output.write(records.next());
    }
    output.finish();
    writer.flush();
    return count;
  }

  private RecordOutput outputTo(String title, List<Field> written, OutputStream bytes, Writer text)
      throws IOException {
    List<String> names = written.stream().map(field -> field.name().toString()).toList();
    List<Kind> kinds = written.stream().map(field -> field.type().kind()).toList();
    return switch (options.format) {
      case JSONL -> new JsonLinesOutput(names, kinds, text);
      case XLSX ->
          new SheetOutput(
              requireNonNullElse(options.sheet, title),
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
