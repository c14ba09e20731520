package dev.colonnade.modeler;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.bound.BoundModel;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The comments that waive findings, such as {@code -- colonnade: allow suspect-key, queue}. One is
 * about the statement that it is in, or that ends on its line, or else the next.
 */
final class Waivers {
  private static final Pattern QUOTE_OR_COMMENT =
      Pattern.compile(
          "'[^']*+'|\"[^\"\\n]*+\"|\\$\\$.*?\\$\\$|((?:--|//)[^\\n]*+|/\\*.*?\\*/)",
          Pattern.DOTALL);
  private static final Pattern WAIVER =
      Pattern.compile("(?i)colonnade:[\\s\\h]*allow\\b\\h*([\\w-]*+(?:\\h*,\\h*[\\w-]++)*+)");

  private final BoundModel model;

  /** The statements on which each code is waived. */
  private final ListMultimap<Finding.Code, Place> waived = ArrayListMultimap.create();

  /**
   * Finds those of a model's files.
   *
   * @throws ScriptException if one names no finding
   */
  Waivers(BoundModel model) {
    this.model = model;
    model.parsed().dialects().keySet().stream()
        .filter(source -> WAIVER.matcher(source.text()).find())
        .forEach(this::read);
  }

  private void read(Source source) {
    String text = source.text();
    List<Place> statements = statementsOf(source);
    Matcher comments = QUOTE_OR_COMMENT.matcher(text);
    while (comments.find()) {
      Matcher waiver = WAIVER.matcher(Strings.nullToEmpty(comments.group(1)));
      if (waiver.find()) {
        Place comment =
            new Place(
                source,
                text.codePointCount(0, comments.start()),
                text.codePointCount(0, comments.end()));
        Optional<Place> statement =
            statements.stream()
                .filter(
                    each ->
                        each.end() > comment.start()
                            || new Place(source, each.end(), each.end()).line() == comment.line())
                .findFirst();
        for (String name : Splitter.on(',').trimResults().split(waiver.group(1))) {
          Finding.Code code =
              Finding.Code.named(name)
                  .orElseThrow(
                      () ->
                          comment.error(
                              "no finding is named '" + Wording.excerpt(name) + "'",
                              Wording.suggest(name, List.of(Finding.Code.values()))));
          statement.ifPresent(place -> waived.put(code, place));
        }
      }
    }
  }

  private List<Place> statementsOf(Source source) {
    Reading files = model.parsed();
    Stream<Place> all =
        files.dialects().get(source) == Dialect.CQL
            ? files.cql().verdicts().stream().map(Verdict::place)
            : files.statements().stream().map(Statement::place);
    return all.filter(place -> place.source().equals(source)).toList();
  }

  /** Returns whether a finding is waived, on its own statement or on that of its table. */
  boolean cover(Finding finding) {
    List<Place> places =
        Stream.concat(
                Stream.ofNullable(finding.place()),
                Optional.ofNullable(finding.family()).flatMap(model::placeOf).stream())
            .toList();
    return waived.get(finding.code()).stream()
        .anyMatch(statement -> places.stream().anyMatch(place -> isWithin(place, statement)));
  }

  private static boolean isWithin(Place inner, Place outer) {
    return inner.start() >= outer.start()
        && inner.start() <= outer.end()
        && inner.source().equals(outer.source());
  }
}
