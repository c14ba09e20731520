package dev.colonnade.modeler;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.colonnade.cql.migration.MigrationFiles;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.model.Model;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds an application's CQL to its schema in a unit test, with no server. It needs no particular
 * test framework.
 *
 * <pre>{@code
 * assertAccepted(Path.of("db/migrations"), Orders.INSERT, Orders.BY_CUSTOMER);
 * }</pre>
 */
public final class CqlAssertions {
  private CqlAssertions() {}

  /**
   * Asserts that Cassandra 5 accepts a schema, which is a file or a folder of migrations, and then
   * each of the statements.
   *
   * @throws AssertionError with every error that {@code check} finds, and each of the statements
   *     that it cannot judge
   */
  public static void assertAccepted(Path schema, String... statements) {
    assertAccepted(schema, List.of(statements));
  }

  /** Asserts what {@link #assertAccepted(Path, String...)} does, of a collection of statements. */
  public static void assertAccepted(Path schema, Collection<String> statements) {
    List<Source> given =
        Streams.mapWithIndex(
                statements.stream(), (text, index) -> Source.of("statement " + (index + 1), text))
            .toList();
    List<Source> sources =
        Stream.concat(
                MigrationFiles.expand(List.of(schema)).stream().map(Source::read), given.stream())
            .toList();
    Set<Source> own = Set.copyOf(given);
    Model model =
        Model.of(
            Reading.forReview(
                sources,
                source -> own.contains(source) ? Dialect.CQL : Dialect.ofFile(source.name())));
    Review review = Review.of(model);
    List<String> failures = new ArrayList<>();
    for (Finding finding : Iterables.concat(review.findings(), review.unjudged())) {
      Optional<Source> statement = finding.placeIn(model).map(Place::source).filter(own::contains);
      if (finding.isError()
          || (finding.code() == Finding.Code.NOT_JUDGED && statement.isPresent())) {
        failures.add(
            statement.map(source -> source.text().strip() + "\n").orElse("")
                + finding.describeIn(model));
      }
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(
          Wording.count(failures.size(), "fault") + " in CQL:\n\n" + String.join("\n\n", failures));
    }
  }
}
