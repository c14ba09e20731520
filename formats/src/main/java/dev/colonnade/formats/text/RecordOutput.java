package dev.colonnade.formats.text;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the records of one result. Not thread-safe. */
public interface RecordOutput {
  /** Writes a record, which has a value or null for each heading. */
  void write(List<? extends @Nullable Object> record) throws IOException;

  /** Writes whatever is held back. The writer underneath stays open. */
  void finish() throws IOException;
}
