package dev.colonnade.cli;

import com.google.common.base.Splitter;
import dev.colonnade.errors.InvalidInputException;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What every command has: help, and plug-ins. */
abstract class Subcommand {
  static final String STORE = "STORE";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(
      names = "--classpath",
      paramLabel = "JAR",
      description = "Add comparator plug-ins. May be repeated.")
  List<String> classpath = new ArrayList<>();

  /** Returns the exit status. */
  abstract int run(Console console) throws IOException;

  final int runWithPlugIns(Console console) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entries : classpath) {
      for (String entry : Splitter.on(File.pathSeparatorChar).omitEmptyStrings().split(entries)) {
        if (!Files.exists(Path.of(entry))) {
          throw new InvalidInputException("--classpath " + entry + ": no such file or directory");
        }
        urls.add(Path.of(entry).toUri().toURL());
      }
    }
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    try (URLClassLoader plugIns = new URLClassLoader(urls.toArray(URL[]::new), original)) {
      thread.setContextClassLoader(plugIns);
      return run(console);
    } finally {
      thread.setContextClassLoader(original);
    }
  }
}
