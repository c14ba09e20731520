package dev.colonnade.ddl.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.base.Utf8;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A script. Immutable. */
public final class Source {
  /** Decoding makes several copies, at two bytes a character; and a string holds only so many. */
  private static final int MAX_BYTES =
      (int) Math.min(Runtime.getRuntime().maxMemory() / 12, 1_000_000_000);

  private final String name;
  private final String text;
  private final Path directory;
  private final Supplier<Lines> lines;

  /** {@code name} is what messages call it; the paths in it are relative to {@code directory}. */
  public Source(String name, String text, Path directory) {
    this.name = name;
    this.text = text;
    this.directory = directory;
    this.lines = Suppliers.memoize(() -> new Lines(text));
  }

  /** Returns a script that has no file. Its paths are relative to the working directory. */
  public static Source of(String name, String text) {
    return new Source(name, text, Path.of(""));
  }

  /**
   * Reads a file in UTF-8.
   *
   * @throws InvalidInputException if it cannot be read, is in another encoding, or would not fit in
   *     memory
   */
  public static Source read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in, requireNonNullElse(file.getParent(), Path.of("")));
    } catch (IOException e) {
      throw new InvalidInputException("cannot read " + file + ": " + Wording.reason(e));
    }
  }

  /**
   * Reads a stream in UTF-8 to its end, and leaves it open.
   *
   * @throws InvalidInputException if it is in another encoding, or would not fit in memory
   */
  public static Source read(String name, InputStream in, Path directory) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new InvalidInputException(
          name
              + " is too long for the memory that Java was given: it has over "
              + (MAX_BYTES >> 20)
              + " MiB",
          "split it up, load its data with COPY, or raise -Xmx in JAVA_OPTS");
    }
    return decode(name, bytes, directory);
  }

  /** Returns the script that is these bytes of UTF-8, whatever ends its lines. */
  private static Source decode(String name, byte[] bytes, Path directory) {
    String text = CharMatcher.is('\uFEFF').trimLeadingFrom(new String(bytes, UTF_8));
    Source source = new Source(name, text.replace("\r\n", "\n").replace('\r', '\n'), directory);
    if (!Utf8.isWellFormed(bytes)) {
      int at = source.text.codePointCount(0, source.text.indexOf('\uFFFD'));
      throw new Place(source, at, at + 1).error("the file is not UTF-8 text", "save it as UTF-8");
    }
    return source;
  }

  /**
   * Returns a path as a user wrote it, with the home directory in place of a leading {@code ~/}.
   */
  public static String expandHome(String path) {
    String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    return path.startsWith("~/") ? home + path.substring(1) : path;
  }

  /** Returns what messages call it. */
  public String name() {
    return name;
  }

  /** Returns the text. */
  public String text() {
    return text;
  }

  /** Returns what the paths in it are relative to. */
  public Path directory() {
    return directory;
  }

  Lines lines() {
    return lines.get();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Source that
        && name.equals(that.name)
        && text.equals(that.text)
        && directory.equals(that.directory);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, text, directory);
  }

  @Override
  public String toString() {
    return name;
  }
}
