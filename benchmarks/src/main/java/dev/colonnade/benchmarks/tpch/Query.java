package dev.colonnade.benchmarks.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One of the 22 queries, as the library has it. */
record Query(int number) {
  static final List<Query> ALL = IntStream.rangeClosed(1, 22).mapToObj(Query::new).toList();

  /** The scale of the published answers. */
  static final double PUBLISHED_SCALE = 0.01;

  private static final Pattern VIEW = Pattern.compile("CREATE OR REPLACE VIEW (\\w+)");

  /** Returns its statements, the last of which is the SELECT. */
  List<String> statements() {
    return Splitter.on(';').trimResults().omitEmptyStrings().splitToList(read("sql"));
  }

  /** Returns the name of the view that it creates, if any. */
  Optional<String> view() {
    Matcher view = VIEW.matcher(read("sql"));
    return view.find() ? Optional.of(view.group(1)) : Optional.empty();
  }

  Answer published() {
    return new Answer(
        read("result")
            .lines()
            .map(line -> Splitter.on('|').splitToList(line.replaceFirst("\\|$", "")))
            .toList());
  }

  /** Returns a file of the library, without its comments. */
  private String read(String extension) {
    try {
      return Resources.toString(
              Resources.getResource("io/trino/tpch/queries/q" + number + "." + extension), UTF_8)
          .replaceAll("(?m)^--.*\n", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return "Q" + number;
  }
}
