package dev.colonnade.modeler.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.SimpleJavaFileObject;

/**
 * A Java source as the compiler is to see it. It is read as UTF-8, and a byte that is not matters
 * only within a statement, since old projects have them in their comments.
 */
final class JavaText extends SimpleJavaFileObject {
  private final Path path;
  private final String text;

  /** Throws {@link InvalidInputException} if it cannot be read, or is in UTF-16. */
  JavaText(Path path) {
    super(path.toUri(), Kind.SOURCE);
    this.path = path;
    try {
      this.text =
          CharMatcher.is('\uFEFF').trimLeadingFrom(new String(Files.readAllBytes(path), UTF_8));
    } catch (IOException e) {
      throw new InvalidInputException("cannot read " + path + ": " + Wording.reason(e));
    }
    if (text.contains("\0")) {
      throw new InvalidInputException(path + " is not UTF-8 text", "save it as UTF-8");
    }
  }

  @Override
  public String getName() {
    return path.toString();
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) {
    return text;
  }
}
