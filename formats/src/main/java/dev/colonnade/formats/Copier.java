package dev.colonnade.formats;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.Settings;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.load.BulkLoad;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Runs one COPY. */
public final class Copier {
  /** What a COPY did. */
  public record Report(long records, String message) {}

  /** The names of the options, of any format. */
  public static final ImmutableList<String> OPTIONS =
      Stream.of(FileFormat.values())
          .flatMap(format -> format.options(FileOptions.Use.IMPORT).stream())
          .distinct()
          .collect(toImmutableList());

  private final RecordStore store;
  private final boolean isImport;
  private final Layout layout;
  private final NamedFile file;
  private final FileOptions options;
  private final FieldSources sources;
  private final CopyStreams streams;

  /**
   * Checks the options.
   *
   * @throws ScriptException if one is wrong
   */
  public Copier(
      RecordStore store,
      Statement.Copy copy,
      Layout layout,
      Literals literals,
      CopyStreams streams) {
    this.store = store;
    this.isImport = copy.isImport();
    this.layout = layout;
    this.file =
        copy.file() != null
            ? new NamedFile(copy.file())
            : new NamedFile(isImport ? "STDIN" : "STDOUT", copy.place());
    this.options =
        file.optionsFor(
            isImport ? FileOptions.Use.IMPORT : FileOptions.Use.EXPORT, copy.settings(), literals);
    this.sources = new FieldSources(layout.schema(), copy.fields(), options.settings);
    this.streams = streams;
    if (options.format == FileFormat.MSGPACK && !copy.fields().isEmpty()) {
      throw copy.fields()
          .get(0)
          .place()
          .error("MessagePack has whole records", "take out the list of fields");
    }
  }

  /**
   * Reads a file as a COPY with these fields and options would, and writes nothing. {@code use}
   * takes what the origins of the records count, such as "line", and the records.
   *
   * @throws InvalidInputException if the file is wrong, or cannot be read
   */
  public static <T> T read(
      Path file,
      Layout layout,
      List<Identifier> fields,
      List<Setting> settings,
      BiFunction<String, Iterator<EncodedRecord>, T> use) {
    FileOptions options =
        new FileOptions(
            file.toString(), FileOptions.Use.IMPORT, new Settings(settings, Literals.CONSTANT));
    FieldSources sources = new FieldSources(layout.schema(), fields, options.settings);
    try {
      return Importer.read(
          file, layout, sources, options, records -> use.apply(options.format.unit(), records));
    } catch (IOException | UncheckedIOException e) {
      throw new InvalidInputException(
          "cannot read "
              + file
              + ": "
              + Wording.reason(
                  e instanceof IOException io ? io : (IOException) requireNonNull(e.getCause())));
    } catch (InvalidInputException e) {
      throw e.at(file.toString());
    }
  }

  /**
   * Copies all, or nothing.
   *
   * @throws ScriptException if the file is wrong, or cannot be read or written
   */
  public Report run() {
    return isImport
        ? file.read(
            streams.in(),
            store.context()::scratchDirectory,
            path -> Importer.read(path, layout, sources, options, this::load))
        : new Exporter(file, options, store.context(), streams)
            .write(store, layout, sources.fromFile());
  }

  private Report load(Importer records) {
    try {
      BulkLoad.Outcome outcome =
          new BulkLoad(
                  layout,
                  options.format.unit(),
                  options.duplicates,
                  WriteOptions.DEFAULTS,
                  /* onConflict= */ null)
              .run(store, records);
      long written = outcome.counts().written();
      List<String> lines = new ArrayList<>();
      lines.add(
          "copied "
              + Wording.count(written, "record")
              + " from "
              + file
              + " into "
              + layout.schema().name().name());
      if (outcome.duplicates() > 0) {
        lines.add("left out " + Wording.count(outcome.duplicates(), "duplicate"));
      }
      lines.addAll(records.notes());
      lines.addAll(records.mismatches());
      return new Report(written, String.join("\n  ", lines));
    } catch (InvalidInputException e) {
      throw "duplicates".equals(e.subject())
          ? new InvalidInputException(
              e.problem(), e.help() + "; or keep one of each WITH duplicates = 'first' or 'last'")
          : e;
    }
  }
}
