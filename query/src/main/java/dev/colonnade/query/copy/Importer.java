package dev.colonnade.query.copy;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.values.Kind;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a file as records. Its refusals name the line or record. Not thread-safe.
 */
abstract class Importer extends AbstractIterator<EncodedRecord> implements Closeable {
  static final int NAMES_LISTED = 40;

  final Layout layout;
  final CopyOptions options;

  /** A record that has only the constants of the options. */
  private final @Nullable Object[] blank;

  private long count;
  private @Nullable String decomposed;

  Importer(Layout layout, CopyOptions options) {
    this.layout = layout;
    this.options = options;
    this.blank = new Object[layout.fields().size()];
    Arrays.fill(blank, TupleFormat.OMITTED);
    options.constants.forEach((field, value) -> blank[field] = value);
  }

  static Importer open(Path file, Layout layout, CopyOptions options) throws IOException {
    return switch (options.format) {
      case CSV -> new CsvImporter(file, layout, options);
      case JSONL -> new JsonLinesImporter(file, layout, options);
      case MSGPACK -> new MessagePackImporter(file, layout, options);
    };
  }

  /** Returns what was passed over so far, for the person who asked for the import. */
  List<String> notes() {
    return Stream.ofNullable(decomposed).toList();
  }

  /** Encodes a record of text, and notes the first key that would pass for another. */
  final EncodedRecord encode(List<@Nullable Object> record, long line) {
    for (int i = 0; decomposed == null && i < layout.identitySize(); i++) {
      if (record.get(i) instanceof String text
          && layout.fields().get(i).type().isPlainText()
          && !Normalizer.isNormalized(text, Normalizer.Form.NFC)) {
        decomposed =
            "warning: line "
                + line
                + ": "
                + Values.describe(text)
                + " has accents as marks of their own, so it is another key than the same word as"
                + " it is typed; COLLATE unicode on '"
                + layout.fields().get(i).name()
                + "' makes them one";
      }
    }
    return layout.encode(record, line);
  }

  /** Starts the next record, with what the options supply. */
  final List<@Nullable Object> newRecord() {
    List<@Nullable Object> record = Arrays.asList(blank.clone());
    count++;
    if (options.number >= 0) {
      record.set(
          options.number,
          layout.fields().get(options.number).type().kind() == Kind.TEXT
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
