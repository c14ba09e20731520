package dev.colonnade.formats;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.Settings;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file, or a standard stream, that a statement names. Its refusals point at that name. */
final class NamedFile {
  /** Work on a file. */
  interface Work<T> {
    T on(Path file) throws IOException;
  }

  private final Literal.@Nullable Text written;
  private final Place place;
  private final String shownName;

  NamedFile(Literal.Text written) {
    this.written = written;
    this.place = written.place();
    this.shownName = Wording.visible(written.text());
  }

  /** For STDIN or STDOUT. */
  NamedFile(String stream, Place place) {
    this.written = null;
    this.place = place;
    this.shownName = stream;
  }

  /** Returns null for a stream. */
  @Nullable Path path() {
    try {
      return written == null
          ? null
          : place.source().directory().resolve(Source.expandHome(written.text()));
    } catch (InvalidPathException e) {
      throw place.error("this is not a path: " + e.getReason(), null);
    }
  }

  FileOptions optionsFor(FileOptions.Use use, List<Setting> settings, Literals literals) {
    return place.check(
        () ->
            new FileOptions(
                written == null ? "" : written.text(), use, new Settings(settings, literals)));
  }

  /**
   * Returns the result of work that may read the file several times. So what comes from a stream or
   * a pipe is kept in a file in {@code scratch} meanwhile.
   */
  <T> T read(InputStream standard, Supplier<Path> scratch, Work<T> work) {
    Path file = path();
    try {
      if (file != null && Files.isRegularFile(file)) {
        return work.on(file);
      }
      try (InputStream in = file == null ? null : Files.newInputStream(file)) {
        Path spool = Files.createTempFile(scratch.get(), "colonnade-copy", ".tmp");
        try (OutputStream out = Files.newOutputStream(spool)) {
          requireNonNullElse(in, standard).transferTo(out);
          return work.on(spool);
        } finally {
          Files.delete(spool);
        }
      }
    } catch (IOException e) {
      throw failure("read", e);
    } catch (UncheckedIOException e) {
      throw failure("read", requireNonNull(e.getCause()));
    } catch (InvalidInputException e) {
      throw refusal(e);
    }
  }

  ScriptException refusal(InvalidInputException e) {
    return e instanceof ScriptException placed
        ? placed
        : place.error(shownName + ": " + e.problem(), e.help());
  }

  ScriptException failure(String verb, IOException e) {
    Path file = path();
    boolean relative =
        e instanceof NoSuchFileException
            && file != null
            && !file.toString().equals(Source.expandHome(shownName));
    return place.error(
        "cannot "
            + verb
            + " "
            + (file == null ? shownName : Wording.visible(file.toString()))
            + ": "
            + Wording.reason(e),
        relative ? "a path in a script is relative to the script" : null);
  }

  Place place() {
    return place;
  }

  @Override
  public String toString() {
    return shownName;
  }
}
