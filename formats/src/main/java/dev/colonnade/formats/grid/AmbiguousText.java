package dev.colonnade.formats.grid;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.file.Escaping;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.text.Ambiguities;
import dev.colonnade.values.Values;

/** Refuses text that the program which wrote it may have meant as a null or an escape. */
public record AmbiguousText(Header header, FileOptions options) {
  /** {@code column} is that of the cell from which {@code text} was read. */
  public void check(String text, CellForm form, int column) {
    if (form == CellForm.BARE
        && (Ambiguities.isEscapedNull(text)
            || (Ambiguities.isMissingValue(text) && header.line().isQuoted(column)))) {
      throw new InvalidInputException(
          Values.describe(text) + " is ambiguous: it could be text, or stand for no value",
          "say WITH null = " + Values.describe(text) + "; if it is text, put it in double quotes");
    } else if (options.escape == null && text.indexOf('\\') >= 0) {
      checkBackslashes(text, form);
    }
  }

  private void checkBackslashes(String text, CellForm form) {
    if (options.format == FileFormat.CQLSH && Escaping.couldBeEscapedTwice(text)) {
      throw new InvalidInputException(
          Values.describe(text)
              + " is ambiguous: cqlsh writes each backslash twice as often as it reads it",
          "if cqlsh wrote the file, say WITH escape = '\\\\'; to read it as cqlsh does, escape ="
              + " '\\'");
    } else if (options.format != FileFormat.CSV || form != CellForm.BARE) {
      return;
    } else if (text.contains("\\\"") && !text.replace("\\\"", "").contains("\"")) {
      throw new InvalidInputException(
          "a backslash stands before each quote, but escapes nothing in CSV", CsvLines.QUOTING);
    } else if (header.isRecord() && text.contains("\\\\")) {
      throw new InvalidInputException(
          Values.describe(text) + " is ambiguous: two backslashes could stand for one",
          "if cqlsh wrote the file, say WITH format = 'cqlsh'; if they are two, escape = '\"'");
    }
  }
}
