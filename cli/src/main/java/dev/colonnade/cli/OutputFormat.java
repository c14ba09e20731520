package dev.colonnade.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.formats.text.CsvOutput;
import dev.colonnade.formats.text.JsonLinesOutput;
import dev.colonnade.formats.text.RecordOutput;
import dev.colonnade.query.Result;
import dev.colonnade.query.Rows;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The forms in which results are printed. */
enum OutputFormat {
  TABLE,
  MAP,
  CSV,
  JSONL;

  /**
   * Prints the results of a statement, and returns how many records they were. Whatever else it has
   * to say is the caller's to pass on.
   */
  long print(Result result, Writer out, Console console) throws IOException {
    if (result instanceof Rows rows) {
      try (rows) {
        for (String note : rows.notes()) {
          console.status(note);
        }
        return print(
            rows.headings(),
            rows.nesting(),
            Iterators.transform(rows, Tuple::toList),
            out,
            console);
      }
    } else if (result instanceof Result.Text text && this == JSONL) {
      print(List.of("text"), Iterators.singletonIterator(List.of(text.text())), console);
    } else if (result instanceof Result.Text text) {
      out.write(text.text() + (this == TABLE ? "\n" : ""));
    }
    return 0;
  }

  /** Prints records that come from no family. */
  void print(
      List<String> headings,
      Iterator<? extends List<? extends @Nullable Object>> records,
      Console console)
      throws IOException {
    List<Integer> all = IntStream.range(0, headings.size()).boxed().toList();
    print(
        headings,
        new Rows.Nesting(List.of(), List.of(), List.of(), all),
        records,
        console.out,
        console);
  }

  @CanIgnoreReturnValue
  private long print(
      List<String> headings,
      Rows.Nesting nesting,
      Iterator<? extends List<? extends @Nullable Object>> records,
      Writer out,
      Console console)
      throws IOException {
    // A read that fails at once prints no header, which would pass for an empty result.
    boolean more = records.hasNext();
    RecordOutput output =
        switch (this) {
          case TABLE -> new TableOutput(headings, out, console.screen.outColumns().getAsInt());
          case MAP -> new MapOutput(headings, nesting, out);
          case CSV -> new CsvOutput(headings, out);
          case JSONL -> new JsonLinesOutput(headings, List.of(), out);
        };
    long count = 0;
    for (; more; more = records.hasNext()) {
      output.write(records.next());
      count++;
    }
    output.finish();
    return count;
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
