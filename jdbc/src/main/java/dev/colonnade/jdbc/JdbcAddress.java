package dev.colonnade.jdbc;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.colonnade.errors.InvalidInputException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A JDBC URL.
 *
 * @param location {@code mem:NAME}, an absolute path, or an engine's URL with its own options
 */
record JdbcAddress(String url, String location, boolean allowsFiles, boolean isSnapshot) {
  static final String PREFIX = "jdbc:colonnade:";
  static final String MEMORY = "mem:";

  /** That of a store which the program has opened itself. */
  static final JdbcAddress NONE =
      new JdbcAddress(PREFIX, "", /* allowsFiles= */ false, /* isSnapshot= */ false);

  static JdbcAddress parse(String url) {
    List<String> parts = Splitter.on('?').limit(2).splitToList(url.substring(PREFIX.length()));
    String place = parts.get(0);
    List<String> options =
        new ArrayList<>(
            Splitter.on('&').omitEmptyStrings().splitToList(Iterables.get(parts, 1, "")));
    boolean allowsFiles = options.remove("files=true");
    options.remove("files=false");
    if (place.contains("://")) {
      return new JdbcAddress(
          url,
          place + (options.isEmpty() ? "" : "?" + String.join("&", options)),
          allowsFiles,
          /* isSnapshot= */ false);
    }
    boolean isSnapshot = !place.startsWith(MEMORY) && options.remove("snapshot=true");
    if (!options.isEmpty()) {
      throw new InvalidInputException(
          "the address has an option that is not known",
          "a store in memory takes files=true, and one on disk also snapshot=true");
    } else if (place.isBlank()) {
      throw new InvalidInputException(
          "the address names no store",
          "end it with a directory, mem:NAME or cassandra://host/keyspace");
    }
    try {
      return new JdbcAddress(
          url,
          place.startsWith(MEMORY) ? place : Path.of(place).toAbsolutePath().normalize().toString(),
          allowsFiles,
          isSnapshot);
    } catch (InvalidPathException e) {
      throw new InvalidInputException("the address is no path: " + e.getReason());
    }
  }
}
