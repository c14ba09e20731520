package dev.colonnade.formats.grid;

import com.google.common.collect.Lists;
import com.google.common.io.CharStreams;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.TextInput;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Delimited text. Each of its first lines is split on its own, as a title need not be CSV. */
final class CsvGrid implements Grid {
  private static final int SEARCHED_CHARACTERS = 1 << 20;
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

  private final Path file;
  private final FileOptions options;
  private final String start;

  CsvGrid(Path file, FileOptions options) throws IOException {
    this.file = file;
    this.options = options;
    StringBuilder text = new StringBuilder();
    try (Reader in = TextInput.open(file, options)) {
      char[] buffer = new char[8192];
      for (int n = in.read(buffer);
          n >= 0 && text.length() < SEARCHED_CHARACTERS;
          n = in.read(buffer)) {
        text.append(buffer, 0, n);
      }
    }
    this.start = text.toString();
  }

  @Override
  public Iterable<Opening> openings() {
    List<Integer> offsets =
        Stream.concat(Stream.of(0), LINE_END.matcher(start).results().map(MatchResult::end))
            .filter(offset -> offset < start.length())
            .limit((long) options.headerLine + SEARCHED_LINES)
            .toList();
    int first = Math.max(0, options.headerLine - 1);
    return () ->
        IntStream.range(first, offsets.size())
            .mapToObj(i -> openingAt(offsets.get(i), i))
            .iterator();
  }

  private Opening openingAt(int offset, int above) {
    List<Start> readings = new ArrayList<>();
    InvalidInputException fault = null;
    List<Character> delimiters =
        options.delimiter != null ? List.of(options.delimiter) : Lists.charactersOf(",;\t|");
    for (char delimiter : delimiters) {
      try {
        Reader rest = new StringReader(start.substring(offset));
        Line line = new CsvLines(rest, delimiter, above, options).next();
        long breaks = LINE_END.matcher(String.join(" ", line.cells())).results().count();
        readings.add(new Start(line, delimiter, offset, line.number() + breaks));
      } catch (InvalidInputException e) {
        fault = e;
      }
    }
    return new Opening(readings, fault);
  }

  @Override
  public Lines under(Header header) throws IOException {
    Reader in = TextInput.open(file, options);
    try {
      CharStreams.skipFully(in, header.start().offset());
      CsvLines lines = new CsvLines(in, header.start().delimiter(), header.above(), options);
      if (!header.isRecord()) {
        lines.skipHeader();
      }
      return lines;
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  @Override
  public Optional<InvalidInputException> whyUnreadable() {
    if (start.startsWith("PK\u0003\u0004")) {
      return Optional.of(
          new InvalidInputException(
              "it is an archive or a workbook, and not text",
              "if it is a workbook, say WITH format = 'xlsx'"));
    }
    return start.lines().findFirst().orElse("").indexOf('\0') < 0
        ? Optional.empty()
        : Optional.of(TextInput.undecodable(options.encoding).at("line 1"));
  }

  @Override
  public void close() {}
}
