package dev.colonnade.query.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.load.BulkLoad;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.WriteOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Runs one COPY. */
public final class Copier {
  /** What a COPY did. */
  public record Report(long records, String message) {}

  /** The names of the options, of any format. */
  public static final ImmutableList<String> OPTIONS =
      ImmutableList.copyOf(FileFormat.CSV.options(/* isImport= */ true));

  private final RecordStore store;
  private final Statement.Copy copy;
  private final Layout layout;
  private final CopyOptions options;
  private final CopyStreams streams;
  private final String shownName;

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
    this.copy = copy;
    this.layout = layout;
    this.options =
        new CopyOptions(
            copy.file() == null ? null : copy.file().text(),
            copy.isImport(),
            copy.settings(),
            layout.schema(),
            literals);
    this.streams = streams;
    this.shownName =
        copy.file() != null
            ? Wording.visible(copy.file().text())
            : copy.isImport() ? "STDIN" : "STDOUT";
  }

  /**
   * Reads a file as COPY would, and writes nothing. {@code use} takes what the origins of the
   * records count, such as "line", and the records.
   *
   * @throws InvalidInputException if the file is wrong, or cannot be read
   */
  public static <T> T read(
      Path file,
      Layout layout,
      List<Setting> settings,
      BiFunction<String, Iterator<EncodedRecord>, T> use) {
    CopyOptions options =
        new CopyOptions(
            file.toString(), /* isImport= */ true, settings, layout.schema(), Literals.CONSTANT);
    try (Importer records = Importer.open(file, layout, options)) {
      return use.apply(options.format.unit(), records);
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
    Place place = copy.file() == null ? copy.place() : copy.file().place();
    Path file = null;
    try {
      file =
          copy.file() == null
              ? null
              : place.source().directory().resolve(Source.expandHome(copy.file().text()));
      return copy.isImport() ? importFrom(file) : exportTo(file);
    } catch (InvalidPathException e) {
      throw place.error("this is not a path: " + e.getReason(), null);
    } catch (UncheckedIOException e) {
      throw failure(requireNonNull(e.getCause()), file, place);
    } catch (IOException e) {
      throw failure(e, file, place);
    } catch (InvalidInputException e) {
      boolean collided = "duplicates".equals(e.subject());
      throw place.error(
          shownName + ": " + e.problem(),
          collided
              ? e.help() + "; or keep one of each WITH duplicates = 'first' or 'last'"
              : e.help());
    }
  }

  private RuntimeException failure(IOException e, @Nullable Path file, Place place) {
    if (e instanceof CharacterCodingException) {
      return place.error(
          "some of the text cannot be written in " + options.encoding,
          "leave the encoding at UTF-8");
    } else if (file == null && !copy.isImport()) {
      return new UncheckedIOException(e);
    }
    boolean relative =
        e instanceof NoSuchFileException
            && file != null
            && !file.toString().equals(Source.expandHome(shownName));
    return place.error(
        "cannot "
            + (copy.isImport() ? "read " : "write ")
            + (file == null ? shownName : Wording.visible(file.toString()))
            + ": "
            + Wording.reason(e),
        relative ? "a path in a script is relative to the script" : null);
  }

  /**
   * A file may be read twice, to find its header and its order of dates; so a stream is kept in
   * one.
   */
  private Report importFrom(@Nullable Path file) throws IOException {
    if (file != null && Files.isRegularFile(file)) {
      return load(file);
    }
    try (InputStream in = file == null ? null : Files.newInputStream(file)) {
      Path spool =
          Files.createTempFile(store.context().scratchDirectory(), "colonnade-copy", ".tmp");
      try (OutputStream out = Files.newOutputStream(spool)) {
        requireNonNullElse(in, streams.in()).transferTo(out);
        return load(spool);
      } finally {
        Files.delete(spool);
      }
    }
  }

  private Report load(Path file) throws IOException {
    try (Importer records = Importer.open(file, layout, options)) {
      BulkLoad.Outcome outcome =
          new BulkLoad(
                  layout,
                  options.format.unit(),
                  options.duplicates,
                  WriteOptions.DEFAULTS,
                  /* onConflict= */ null)
              .run(store, records);
      List<String> lines = new ArrayList<>();
      lines.add(
          "copied "
              + Wording.count(outcome.counts().written(), "record")
              + " from "
              + shownName
              + " into "
              + layout.schema().name().name());
      if (outcome.duplicates() > 0) {
        lines.add("left out " + Wording.count(outcome.duplicates(), "duplicate"));
      }
      lines.addAll(records.notes());
      return new Report(outcome.counts().written(), String.join("\n  ", lines));
    }
  }

  private Report exportTo(@Nullable Path file) throws IOException {
    if (file != null && store.context().owns(file)) {
      throw new InvalidInputException("it is inside the store", "write it somewhere else");
    }
    Exporter exporter = new Exporter(store, layout, options);
    long records =
        file == null
            ? exporter.writeTo(streams.out())
            : FileReplacement.write(file, exporter::writeTo);
    return new Report(
        records,
        "copied "
            + Wording.count(records, "record")
            + " from "
            + layout.schema().name().name()
            + " to "
            + shownName);
  }
}
