package dev.colonnade.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.TextInput;
import dev.colonnade.internal.json.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON objects that follow each other, or that are the elements of one array. */
final class JsonObjects implements Closeable {
  /** Reads the members of the object that the parser has just entered. */
  interface Members<T> {
    T read(JsonParser in, long line) throws IOException;
  }

  private final JsonParser in;
  private final Charset encoding;

  JsonObjects(Path file, FileOptions options) throws IOException {
    this.in = Json.parser(TextInput.open(file, options));
    this.encoding = options.encoding;
  }

  /**
   * Returns what {@code members} makes of the next object, or null at the end. A refusal gets its
   * line.
   */
  <T> @Nullable T next(Members<T> members) {
    long line = 0;
    try {
      JsonToken token = in.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY && in.getParsingContext().getParent().inRoot())) {
        token = in.nextToken();
      }
      line = in.currentTokenLocation().getLineNr();
      if (token != null && token != JsonToken.START_OBJECT) {
        throw new InvalidInputException(
            "it is not a JSON object", "write each record as {\"field\": value, …}");
      }
      return token == null ? null : members.read(in, line);
    } catch (JsonProcessingException e) {
      boolean undecodable =
          Pattern.compile("code (57343|0)\\b").matcher(e.getOriginalMessage()).find();
      throw (undecodable
              ? TextInput.undecodable(encoding)
              : new InvalidInputException("it is not JSON: " + Json.reason(e)))
          .at("line " + (line > 0 ? line : in.currentLocation().getLineNr()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InvalidInputException e) {
      throw e.at("line " + (line > 0 ? line : in.currentLocation().getLineNr()));
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
