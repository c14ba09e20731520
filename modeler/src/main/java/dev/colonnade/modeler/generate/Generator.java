package dev.colonnade.modeler.generate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.model.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/**
 * Writes a typed method for each named statement, and a record for its results. Those of our own
 * language go into the class {@code Queries}, and those of CQL into {@code CqlQueries}, which needs
 * only Cassandra's driver.
 */
public final class Generator {
  private static final String HEADING = "Made by 'colonnade generate', which replaces it.";
  private static final Pattern NOT_ASCII = Pattern.compile("[^\\x00-\\x7E]");

  private Generator() {}

  /**
   * Writes the classes under a source root, and returns their files. One that would be the same is
   * not touched, and one that has no statements left is removed.
   *
   * @throws InvalidInputException if no statement has a name, one cannot run, or a file that is in
   *     the way was not generated
   */
  @CanIgnoreReturnValue
  public static List<Path> write(Model model, String packageName, Path root) throws IOException {
    if (!SourceVersion.isName(packageName)) {
      throw new InvalidInputException(
          "'" + Wording.excerpt(packageName) + "' is not the name of a Java package",
          "write one such as com.example.shop");
    }
    Path folder = root.resolve(packageName.replace('.', '/'));
    Map<Path, Optional<TypeSpec>> classes =
        ImmutableMap.of(
            folder.resolve(StoreMethods.CLASS + ".java"), storeMethodsOf(model, packageName),
            folder.resolve(CqlMethods.CLASS + ".java"),
                CqlMethods.of(model.bound().parsed().cql(), packageName));
    List<Path> made = List.copyOf(Maps.filterValues(classes, Optional::isPresent).keySet());
    if (made.isEmpty()) {
      throw new InvalidInputException(
          "no statement has a name",
          "write CREATE QUERY name AS before it; or in CQL, put '-- name: byUser' above it");
    }
    for (Path file : made) {
      if (Files.exists(file) && !isGenerated(file)) {
        throw new InvalidInputException(
            file + " was not generated, and would be replaced",
            "move it, or choose another package");
      }
    }
    Files.createDirectories(folder);
    for (Map.Entry<Path, Optional<TypeSpec>> each : classes.entrySet()) {
      Path file = each.getKey();
      String text = each.getValue().map(type -> textOf(type, packageName)).orElse(null);
      if (text == null && Files.exists(file) && isGenerated(file)) {
        Files.delete(file);
      } else if (text != null && !(Files.exists(file) && Files.readString(file).equals(text))) {
        Files.writeString(file, text);
      }
    }
    return made;
  }

  /** A schema keeps only the text of a named statement. The check knows where that was written. */
  private static Optional<TypeSpec> storeMethodsOf(Model model, String packageName) {
    try {
      return StoreMethods.of(model.bound(), packageName);
    } catch (ScriptException e) {
      throw Review.of(model).findings().stream()
          .filter(Finding::isError)
          .findFirst()
          .map(error -> new InvalidInputException(error.describeIn(model)))
          .orElse(e);
    }
  }

  private static boolean isGenerated(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1).startsWith("// " + HEADING);
  }

  /** It is ASCII, so that it compiles alike in any encoding. */
  private static String textOf(TypeSpec type, String packageName) {
    String text = JavaFile.builder(packageName, type).addFileComment(HEADING).build().toString();
    return NOT_ASCII
        .matcher(text)
        .replaceAll(
            each -> each.group().chars().mapToObj("\\\\u%04x"::formatted).collect(joining()));
  }
}
