package dev.colonnade.query.copy;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;

/** The formats of COPY, each with the options that it takes in either direction. */
enum FileFormat {
  CSV(
      "line",
      "delimiter encoding decimal null",
      "date_order fields constants number unpivot headers footer skip keep"),
  JSONL("line", "encoding", "decimal null date_order fields constants number"),
  MSGPACK("record", "", "");

  private final String unit;
  private final String bothWays;
  private final String importOnly;

  FileFormat(String unit, String bothWays, String importOnly) {
    this.unit = unit;
    this.bothWays = bothWays;
    this.importOnly = importOnly;
  }

  /** Returns what messages count in a file of this format. */
  String unit() {
    return unit;
  }

  List<String> options(boolean isImport) {
    return Splitter.on(' ')
        .omitEmptyStrings()
        .splitToList("format " + bothWays + (isImport ? " duplicates " + importOnly : ""));
  }

  /** Anything with no telling extension is CSV. */
  static FileFormat ofExtension(String extension) {
    return switch (extension) {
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
