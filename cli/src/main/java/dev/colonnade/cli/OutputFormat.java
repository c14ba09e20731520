package dev.colonnade.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterators;
import dev.colonnade.query.Result;
import dev.colonnade.query.Rows;
import dev.colonnade.query.text.CsvOutput;
import dev.colonnade.query.text.JsonLinesOutput;
import dev.colonnade.query.text.RecordOutput;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The forms in which results are printed. */
enum OutputFormat {
  TABLE,
  CSV,
  JSONL;

  RecordOutput start(List<String> headings, Writer out) throws IOException {
    return switch (this) {
      case TABLE -> new TableOutput(headings, out);
      case CSV -> new CsvOutput(headings, CsvOutput.Style.PLAIN, out);
      case JSONL -> new JsonLinesOutput(headings, List.of(), out);
    };
  }

  /** Prints the results of a statement. Whatever else it has to say is the caller's to pass on. */
  void print(Result result, Writer out) throws IOException {
    if (result instanceof Rows rows) {
      try (rows) {
        print(rows.headings(), Iterators.transform(rows, Tuple::toList), out);
      }
    } else if (result instanceof Result.Text text && this == JSONL) {
      print(List.of("text"), Iterators.singletonIterator(List.of(text.text())), out);
    } else if (result instanceof Result.Text text) {
      out.write(text.text());
    }
  }

  void print(
      List<String> headings,
      Iterator<? extends List<? extends @Nullable Object>> records,
      Writer out)
      throws IOException {
    // A read that fails at once prints no header, which would pass for an empty result.
    boolean more = records.hasNext();
    RecordOutput output = start(headings, out);
    for (; more; more = records.hasNext()) {
      output.write(records.next());
    }
    output.finish();
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
