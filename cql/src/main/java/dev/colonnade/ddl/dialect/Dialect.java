package dev.colonnade.ddl.dialect;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.List;

/** The languages that a schema file can be in. */
public enum Dialect {
  /** Colonnade's own. */
  DDL,
  /** The Cassandra Query Language. */
  CQL,
  /** The scripts of cassandra-cli, Cassandra 0.7 to 2.1. */
  CLI,
  /** storage-conf.xml, up to Cassandra 0.6. */
  XML;

  /** Returns the dialect that a file's name suggests, which is {@link #DDL} if it suggests none. */
  public static Dialect ofFile(String path) {
    int directory = CharMatcher.anyOf("/\\").lastIndexIn(path);
    List<String> parts =
        Splitter.on('.').splitToList(Ascii.toLowerCase(path.substring(directory + 1)));
    List<String> extensions = parts.subList(1, parts.size());
    String last = Iterables.getLast(extensions, "");
    if (extensions.contains("cql") && !last.equals("ddl")) {
      return CQL;
    }
    return switch (last) {
      case "cdl" -> CQL;
      case "cli", "txt", "cml" -> CLI;
      case "xml" -> XML;
      default -> DDL;
    };
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
