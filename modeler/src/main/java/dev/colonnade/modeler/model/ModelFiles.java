package dev.colonnade.modeler.model;

import static java.util.Objects.requireNonNull;

import dev.colonnade.cql.migration.MigrationFiles;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * Finds and reads what is to be reviewed: schema files, migrations, and the CQL in Java sources.
 */
public final class ModelFiles {
  private ModelFiles() {}

  /**
   * Reads files and folders. A Java source gives a script of its own name, which has its CQL on the
   * same lines.
   *
   * @param reader reads a schema file
   * @throws InvalidInputException if one cannot be read, or a folder has neither kind
   */
  public static List<Source> read(List<Path> paths, Function<Path, Source> reader) {
    List<Path> java = new ArrayList<>();
    List<Path> schemas = new ArrayList<>();
    for (Path path : paths) {
      List<Path> files = Files.isDirectory(path) ? filesUnder(path) : List.of(path);
      List<Path> own = files.stream().filter(file -> isJava(file.toString())).toList();
      java.addAll(own);
      if (own.isEmpty() || files.stream().anyMatch(ModelFiles::isSchema)) {
        schemas.add(path);
      }
    }
    List<Source> sources =
        new ArrayList<>(MigrationFiles.expand(schemas).stream().map(reader).toList());
    if (!java.isEmpty()) {
      JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
      if (compiler == null) {
        throw new InvalidInputException(
            "this Java has no compiler, with which to read " + java.get(0), "run it on a JDK");
      }
      sources.addAll(JavaSources.cqlIn(java, /* makesSchema= */ sources.isEmpty(), compiler));
    }
    return sources;
  }

  /** Returns whether {@code path} is a folder with a schema file or a Java source under it. */
  public static boolean hasAny(Path path) {
    return Files.isDirectory(path) && filesUnder(path).stream().anyMatch(ModelFiles::isInput);
  }

  /** Returns whether a file in a folder is of a kind that is read. */
  public static boolean isInput(Path file) {
    return isSchema(file) || isJava(file.toString());
  }

  private static boolean isSchema(Path file) {
    return file.toString().matches("(?is).*\\.(cql|ddl)");
  }

  private static List<Path> filesUnder(Path folder) {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      throw new InvalidInputException(
          "cannot read "
              + folder
              + ": "
              + Wording.reason(
                  e instanceof IOException io ? io : (IOException) requireNonNull(e.getCause())));
    }
  }

  /** Returns whether a file, or the script that it gave, is of Java. */
  public static boolean isJava(String name) {
    return name.endsWith(".java");
  }
}
