package dev.colonnade.testkit.logic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One record of a file of sqllogictest. */
sealed interface Step {
  /** A statement that changes the database. */
  record SetUp(String sql) implements Step {}

  /**
   * A query and its answer.
   *
   * @param types a letter for each column, by which its values are written: I, R or T
   * @param sort {@code nosort}, {@code rowsort} or {@code valuesort}
   * @param answer a line for each value, or one line with their number and their hash
   */
  record Query(String place, String sql, String types, String sort, List<String> answer)
      implements Step {
    boolean isOrdered() {
      return sort.equals("nosort");
    }

    boolean isAnsweredBy(List<List<Object>> results) {
      if (results.stream().anyMatch(row -> row.size() != types.length())) {
        return false;
      }
      Stream<List<String>> rows = results.stream().map(this::write);
      if (sort.equals("rowsort")) {
        rows = rows.sorted(Comparators.lexicographical(Comparator.<String>naturalOrder()));
      }
      Stream<String> values = rows.flatMap(List::stream);
      List<String> lines = (sort.equals("valuesort") ? values.sorted() : values).toList();
      return answer.equals(lines) || answer.equals(List.of(hash(lines)));
    }

    private List<String> write(List<Object> row) {
      return IntStream.range(0, row.size())
          .mapToObj(i -> write(row.get(i), types.charAt(i)))
          .toList();
    }

    /** Converts as SQLite did when the answers were recorded: I truncates, and text counts as 0. */
    private static String write(Object value, char type) {
      Object plain = value instanceof Boolean truth ? (Object) (truth ? 1 : 0) : value;
      if (plain == null) {
        return "NULL";
      } else if (type == 'T') {
        return plain.equals("") ? "(empty)" : plain.toString();
      }
      BigDecimal number =
          plain instanceof Double real
              ? new BigDecimal(real)
              : plain instanceof Number ? new BigDecimal(plain.toString()) : BigDecimal.ZERO;
      return type == 'I'
          ? number.toBigInteger().toString()
          : number.setScale(3, RoundingMode.HALF_UP).toPlainString();
    }

    @SuppressWarnings("deprecation") // The files hold MD5 hashes.
    private static String hash(List<String> lines) {
      String text = String.join("\n", lines) + "\n";
      return lines.size() + " values hashing to " + Hashing.md5().hashString(text, UTF_8);
    }
  }

  /** Returns the steps that PostgreSQL would take, but for statements that are meant to fail. */
  static List<Step> parse(String file, String text) {
    List<Step> steps = new ArrayList<>();
    List<String> lines = text.lines().toList();
    boolean isSkipped = false;
    for (int at = 0; at < lines.size(); at++) {
      List<String> words =
          Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(lines.get(at));
      String kind = words.isEmpty() ? "" : words.get(0);
      if (kind.equals("skipif") || kind.equals("onlyif")) {
        isSkipped |= words.get(1).equals("postgresql") == kind.equals("skipif");
      } else if (kind.equals("halt") && !isSkipped) {
        break;
      } else if (kind.equals("statement") || kind.equals("query")) {
        int end = at;
        while (end < lines.size() && !lines.get(end).isEmpty()) {
          end++;
        }
        List<String> body = lines.subList(at + 1, end);
        if (!isSkipped && kind.equals("query")) {
          steps.add(query(file + ":" + (at + 1), words, body));
        } else if (!isSkipped && words.get(1).equals("ok")) {
          steps.add(new SetUp(String.join("\n", body)));
        }
        at = end;
        isSkipped = false;
      } else if (kind.equals("halt")) {
        isSkipped = false;
      }
    }
    return steps;
  }

  private static Query query(String place, List<String> heading, List<String> body) {
    int rule = body.contains("----") ? body.indexOf("----") : body.size();
    return new Query(
        place,
        String.join("\n", body.subList(0, rule)),
        heading.get(1),
        heading.get(2),
        List.copyOf(body.subList(Math.min(rule + 1, body.size()), body.size())));
  }
}
