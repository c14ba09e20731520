package dev.colonnade.modeler.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.Mustache;
import dev.colonnade.modeler.Review;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;

/**
 * A review as one HTML page, which has no script and loads nothing: a Chebotko diagram, the
 * findings, the bill, the sizes of rows, and each family as it is stored. Thread-safe.
 *
 * <pre>{@code
 * Files.writeString(Path.of("review.html"), Report.html(Review.of(Model.read(schemaFile))));
 * }</pre>
 */
public final class Report {
  private static final Mustache TEMPLATE =
      new DefaultMustacheFactory(Report::template).compile("page.mustache");

  private Report() {}

  /** Returns the page, to be saved as UTF-8. It shows some real records of what was measured. */
  public static String html(Review review) {
    return TEMPLATE.execute(new StringWriter(), ReviewPage.of(review)).toString();
  }

  private static Reader template(String name) {
    return new InputStreamReader(
        requireNonNull(Report.class.getResourceAsStream(name), name), UTF_8);
  }
}
