package dev.colonnade.formats;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.grid.Grid;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Kind;
import dev.colonnade.values.TupleFormat;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the records of a file. Its refusals name the line or record. Not thread-safe. */
abstract class Importer extends AbstractIterator<EncodedRecord> implements Closeable {
  static final int NAMES_LISTED = 40;

  final Layout layout;
  final FieldSources sources;
  final FileOptions options;

  /** A record that has only the constants of the options. */
  private final @Nullable Object[] blank;

  private long count;

  Importer(Layout layout, FieldSources sources, FileOptions options) {
    this.sources = sources;
    this.layout = layout;
    this.options = options;
    this.blank = new Object[layout.fields().size()];
    Arrays.fill(blank, TupleFormat.OMITTED);
    sources.constants.forEach((field, value) -> blank[field] = value);
  }

  /** Returns what {@code use} makes of the records of a file. */
  static <T> T read(
      Path file,
      Layout layout,
      FieldSources sources,
      FileOptions options,
      Function<Importer, T> use)
      throws IOException {
    if (options.format == FileFormat.JSONL || options.format == FileFormat.MSGPACK) {
      try (Importer records =
          options.format == FileFormat.JSONL
              ? new JsonLinesImporter(file, layout, sources, options)
              : new MessagePackImporter(file, layout, sources, options)) {
        return use.apply(records);
      }
    }
    try (Grid grid =
        Grid.open(file, options, Lists.transform(sources.fromFile(), sources::headerOf))) {
      ColumnMapping columns = ColumnMapping.find(grid, sources, options);
      List<Integer> identifying =
          IntStream.range(0, layout.identitySize())
              .boxed()
              .flatMap(field -> columns.matches().get(field).stream())
              .toList();
      try (Importer records =
          new GridImporter(grid, columns, identifying, layout, sources, options)) {
        return use.apply(records);
      }
    }
  }

  /** Returns what was passed over so far, for the person who asked for the import. */
  List<String> notes() {
    return List.of();
  }

  /** Returns what the file has and the family lacks, and the reverse. */
  List<String> mismatches() {
    return List.of();
  }

  /** Starts the next record, with what the options supply. */
  final List<@Nullable Object> newRecord() {
    List<@Nullable Object> record = Arrays.asList(blank.clone());
    count++;
    if (sources.number >= 0) {
      record.set(
          sources.number,
          layout.fields().get(sources.number).type().kind() == Kind.TEXT
              ? Long.toString(count)
              : (Object) count);
    }
    return record;
  }

  static List<String> note(String what, Collection<String> names) {
    return names.isEmpty()
        ? List.of()
        : List.of(
            what
                + ": "
                + Wording.list(
                    Iterables.transform(Iterables.limit(names, NAMES_LISTED), Wording::excerpt))
                + (names.size() > NAMES_LISTED ? ", …" : ""));
  }
}
