package dev.colonnade.modeler.report;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.collect.Lists;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.model.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens reports in headless Chromium, where inspect.js looks for overlaps, clipped text and markup
 * that came from names. Without {@code chromium} on the PATH it is skipped, unless the variable
 * CHROMIUM names a browser.
 */
class BrowserTest {
  private static final Pattern INSPECTION =
      Pattern.compile("(?s)<pre id=\"inspection\">(.*?)</pre>");

  @TempDir Path scratch;

  @Test
  void threeLayoutsWithAwkwardNamesAndValuesFit() throws Exception {
    assertEquals("7 boxes, 3 layouts", inspect(Report.html(Reviews.awkward(scratch))));
  }

  @Test
  void fortyFamiliesAndTheirViewsFit() throws Exception {
    assertEquals("130 boxes, 50 layouts", inspect(Report.html(Review.of(Reviews.shops(10)))));
  }

  @Test
  void aFamilyWithManyViewsIsDrawnAcrossToFit() throws Exception {
    StringBuilder text = new StringBuilder("CREATE COLUMN FAMILY hub (KEY (id int), VALUE (");
    StringBuilder views = new StringBuilder();
    for (int i = 0; i < 12; i++) {
      text.append("f# int,".replace("#", "" + i));
      views.append(
          ("CREATE VIEW by_f# FROM hub (KEY (f#), COLUMN (id));"
                  + "CREATE QUERY q# AS SELECT id FROM hub WHERE f# = ?;")
              .replace("#", "" + i));
    }
    assertEquals(
        "25 boxes, 13 layouts", inspect(Report.html(Review.of(Model.parse(text + "));" + views)))));
  }

  @Test
  void theInspectionSeesFaults() throws Exception {
    String broken =
        Report.html(Review.of(Reviews.shops(1)))
            .replace("translate(", "ignored(")
            .replace("textLength=\"", "textLength=\"9")
            .replace("<main>", "<main><img src=x>");
    assertThat(inspect(broken)).contains("overlaps", "leaves its box", "has a IMG");
  }

  private String inspect(String html) throws IOException, InterruptedException {
    // The page's policy would stop the inspection, and would hide a failure to escape.
    Path page =
        Files.writeString(
            scratch.resolve("page.html"),
            html.replaceFirst("<meta http-equiv[^>]*>", "")
                + "<script>"
                + Reviews.resource("inspect.js")
                + "</script>");
    Path dom = scratch.resolve("dom.html");
    Path log = scratch.resolve("log.txt");
    Process browser =
        start(
            new ProcessBuilder(commandFor(page))
                .redirectOutput(dom.toFile())
                .redirectError(log.toFile()));
    try {
      assertTrue(browser.waitFor(5, TimeUnit.MINUTES), "the browser hangs");
    } finally {
      browser.destroy();
    }
    Matcher inspection = INSPECTION.matcher(Files.readString(dom));
    assertTrue(inspection.find(), "the inspection did not run\n" + Files.readString(log));
    return inspection.group(1);
  }

  private List<String> commandFor(Path page) {
    List<String> command =
        Lists.newArrayList(
            requireNonNullElse(System.getenv("CHROMIUM"), "chromium"),
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--user-data-dir=" + scratch.resolve("profile"),
            "--window-size=1280,900",
            "--dump-dom");
    if (System.getProperty("user.name").equals("root")) {
      // Chromium's sandbox refuses to run as root.
      command.add("--no-sandbox");
    }
    command.add(page.toUri().toString());
    return command;
  }

  private static Process start(ProcessBuilder browser) throws IOException {
    try {
      return browser.start();
    } catch (IOException e) {
      if (System.getenv("CHROMIUM") != null) {
        throw e;
      }
      return abort("Chromium is not installed");
    }
  }
}
