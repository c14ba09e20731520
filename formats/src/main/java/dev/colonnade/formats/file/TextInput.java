package dev.colonnade.formats.file;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;

/** Decodes a file in the encoding that was given for it. */
public final class TextInput {
  /**
   * Stands for bytes that are not in the encoding, so that they are met on their own line and not a
   * buffer ahead. It is the second half of a surrogate pair, which no decoder yields alone.
   */
  private static final char UNDECODABLE = '\uDFFF';

  private TextInput() {}

  /** Opens a file, past any byte-order mark. */
  public static BufferedReader open(Path file, FileOptions options) throws IOException {
    CharsetDecoder decoder =
        options
            .encoding
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(UNDECODABLE));
    BufferedReader in =
        new BufferedReader(new InputStreamReader(Archives.open(file, options), decoder));
    try {
      in.mark(1);
      if (in.read() != '\uFEFF') {
        in.reset();
      }
      return in;
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  /** Returns {@code text} if all of it was decoded. */
  @CanIgnoreReturnValue
  public static String checkDecoded(String text, Charset encoding) {
    for (int i = text.indexOf(UNDECODABLE); i >= 0; i = text.indexOf(UNDECODABLE, i + 1)) {
      if (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1))) {
        throw undecodable(encoding);
      }
    }
    return text;
  }

  public static InvalidInputException undecodable(Charset encoding) {
    return new InvalidInputException(
        "the text is not " + encoding.name(),
        "save the file as UTF-8, or name its encoding: WITH encoding = 'windows-1252',"
            + " or 'UTF-16'");
  }
}
