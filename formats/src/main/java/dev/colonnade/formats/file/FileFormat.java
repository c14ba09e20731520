package dev.colonnade.formats.file;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;

/** The formats of files, each with the options that it takes. */
public enum FileFormat {
  CSV("line", Options.DELIMITED + " decimal", Options.GRID),
  /** What cqlsh's COPY has by default: no header, and backslashes. */
  CQLSH("line", Options.DELIMITED, Options.GRID + " decimal"),
  /** What the DataStax Bulk Loader has by default: backslashes within quotes, and Base64. */
  DSBULK("line", Options.DELIMITED, Options.GRID + " decimal"),
  XLSX("row", "header sheet", Options.GRID + " decimal null table"),
  JSONL("line", "encoding", Options.CELLS + " decimal null"),
  MSGPACK("record", "", "");

  private static final class Options {
    static final String DELIMITED = "delimiter encoding null header escape";
    static final String CELLS =
        "date_order date_format duration_format epoch unit normalize fields constants number";
    static final String GRID = CELLS + " unpivot headers footer skip keep";
  }

  private final String unit;
  private final String bothWays;
  private final String importOnly;

  FileFormat(String unit, String bothWays, String importOnly) {
    this.unit = unit;
    this.bothWays = bothWays;
    this.importOnly = importOnly;
  }

  /** Returns what messages count in a file of this format. */
  public String unit() {
    return unit;
  }

  /** Returns a place for a message, such as "line 3". */
  public String placeOf(long number) {
    return unit + " " + number;
  }

  /** Returns whether a database's tool writes it, so that each cell means just what it says. */
  public boolean isVerbatim() {
    return this == CQLSH || this == DSBULK;
  }

  public List<String> options(FileOptions.Use use) {
    String more =
        switch (use) {
          case EXPORT -> "";
          case IMPORT -> " duplicates " + importOnly;
          case SELECT -> " duplicates types key " + importOnly;
        };
    return Splitter.on(' ').omitEmptyStrings().splitToList("format " + bothWays + more);
  }

  /** Anything with no telling extension is CSV. */
  static FileFormat ofExtension(String extension) {
    return switch (extension) {
      case "xlsx", "xlsm" -> XLSX;
      case "jsonl", "ndjson", "json" -> JSONL;
      case "msgpack", "mpk" -> MSGPACK;
      default -> CSV;
    };
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
