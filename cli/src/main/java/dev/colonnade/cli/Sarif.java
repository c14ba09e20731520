package dev.colonnade.cli;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A review as a SARIF 2.1.0 log, which a code host shows beside the lines that it is about. */
final class Sarif {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

  /** What a viewer would take for a link in a message. */
  private static final Pattern LINK = Pattern.compile("\\[([^\\[\\]]*+)]\\(");

  private Sarif() {}

  static Map<String, Object> of(Review review) {
    List<Finding> findings =
        ImmutableList.copyOf(Iterables.concat(review.findings(), review.unjudged()));
    Map<String, Object> driver =
        ImmutableMap.of(
            "name",
            "colonnade",
            "rules",
            findings.stream().map(Finding::code).distinct().sorted().map(Sarif::ruleOf).toList());
    Map<String, Object> run =
        ImmutableMap.of(
            "tool", Map.of("driver", driver),
            "columnKind", "unicodeCodePoints",
            "results", Lists.transform(findings, finding -> resultOf(finding, review)));
    return ImmutableMap.of("$schema", SCHEMA, "version", "2.1.0", "runs", List.of(run));
  }

  private static Map<String, Object> ruleOf(Finding.Code code) {
    return ImmutableMap.of(
        "id", code.toString(),
        "shortDescription", Map.of("text", code.summary()),
        "defaultConfiguration", Map.of("level", code.severity().toString()));
  }

  /** In a message, single braces are placeholders for arguments. */
  private static String escape(String text) {
    return LINK.matcher(text).replaceAll("\\\\[$1\\\\](").replace("{", "{{").replace("}", "}}");
  }

  private static Map<String, Object> resultOf(Finding finding, Review review) {
    String text =
        (finding.family() == null ? "" : finding.family().name() + ": ")
            + finding.message()
            + finding.advice();
    return ImmutableMap.of(
        "ruleId", finding.code().toString(),
        "level", finding.severity(),
        "message", Map.of("text", escape(text)),
        "locations", finding.placeIn(review.model()).stream().map(Sarif::locationOf).toList());
  }

  private static Map<String, Object> locationOf(Place place) {
    Place end = new Place(place.source(), place.end(), place.end());
    Map<String, Object> region =
        ImmutableMap.of(
            "startLine",
            (long) place.line(),
            "startColumn",
            (long) place.column(),
            "endLine",
            (long) end.line(),
            "endColumn",
            (long) end.column());
    return Map.of(
        "physicalLocation",
        ImmutableMap.of(
            "artifactLocation", Map.of("uri", uriOf(place.source().name())), "region", region));
  }

  /** A code host knows a file by its path from the root of the repository, where a build runs. */
  private static String uriOf(String file) {
    return Path.of("")
        .toAbsolutePath()
        .toUri()
        .relativize(Path.of(file).toAbsolutePath().normalize().toUri())
        .toASCIIString();
  }
}
