package dev.colonnade.modeler.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.QualifiedName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path scratch;

  @Test
  void namesAndValuesStayText() throws IOException {
    assertThat(Report.html(Reviews.awkward(scratch)))
        .contains(
            "&lt;script&gt;alert(1)&lt;/script&gt;",
            "a&quot;b",
            "&quot;&gt;&lt;img",
            "{{title}}",
            "東京")
        .doesNotContain("<script", "<img", "<!--", "a\"b", "\u202E", "W".repeat(500));
  }

  @Test
  void theDiagramMarksKeysAndPointsEachQueryAtWhatServesIt() throws IOException {
    Review review = Review.of(Reviews.shops(1));
    Diagram diagram = new Chebotko(review, new Index(review)).diagram();
    Function<Object, String> heading = key -> diagram.boxes().get(key).link().text();
    assertThat(diagram.arrows())
        .map(
            arrow ->
                heading.apply(arrow.from()) + " " + arrow.style() + " " + heading.apply(arrow.to()))
        .contains(
            "best_orders reads orders_by_shop",
            "orders feeds orders_by_shop",
            "item_by_sku unserved catalog",
            "sale references person");
    assertThat(diagram.boxes().get(QualifiedName.of("shop1", "visits")).fields())
        .map(field -> field.name() + " " + field.mark())
        .containsExactly("shop K", "day(at) K", "at C↓", "door C↑", "people ");
  }

  @Test
  void aSuperColumnSpansItsColumnsHoweverTheySpellIt() throws IOException {
    String csv =
        "owner,address,part,text\nal,work,city,Nice\nal,home,city,Lyon\nal,Home,zip,69001\n";
    Review review = Reviews.measured(Reviews.shops(1), "address_book", csv, scratch);
    assertThat(rowsOf(review, "address_book"))
        .containsExactly("al: home×2 work / city zip city / Lyon 69001 Nice");
  }

  @Test
  void eachBucketIsARowOfItsOwn() throws IOException {
    String csv = "shop,at,door,people\na,2024-01-01T10:00:00Z,1,3\na,2024-01-02T09:00:00Z,2,5\n";
    assertThat(rowsOf(Reviews.measured(Reviews.shops(1), "visits", csv, scratch), "visits"))
        .containsExactly(
            "a 2024-01-02: 2024-01-02T09:00:00Z / 2 / 5",
            "a 2024-01-01: 2024-01-01T10:00:00Z / 1 / 3");
  }

  @Test
  void aSchematicShowsTheOrder() throws IOException {
    Review review = Review.of(Reviews.shops(1));
    assertThat(rowsOf(review, "visits"))
        .map(row -> row.substring(0, row.lastIndexOf(" / ")))
        .containsExactly(
            "shop₁ day₂: at₄ at₄ at₃ at₃ / door₁ door₂ door₁ door₂",
            "shop₁ day₁: at₂ at₂ at₁ at₁ / door₁ door₂ door₁ door₂");
    assertThat(rowsOf(review, "catalog"))
        .containsExactly("id₁: string / decimal / array", "id₂: string / decimal / array");
  }

  @Test
  void theChartPutsTheFullestRowsFirstAndMarksThoseOverALimit() {
    Review review =
        Review.of(
            Model.parse(
                """
                CREATE COLUMN FAMILY under (KEY (k int), COLUMN (c int));
                CREATE COLUMN FAMILY full (KEY (k int), COLUMN (c int));
                CREATE COLUMN FAMILY endless (KEY (k int), COLUMN (c timeuuid));
                CREATE COLUMN FAMILY unknown (KEY (k int), COLUMN (c int));
                EXPECT under (c DISTINCT 99999);
                EXPECT full (c DISTINCT 200000);
                EXPECT endless (c DISTINCT 1 PER SECOND);
                """));
    SizeChart chart = ReviewPage.of(review).sizes();
    assertThat(chart.lines())
        .map(
            line ->
                line.link().text()
                    + Lists.transform(line.bars(), bar -> bar.figure() + (bar.isOver() ? "!" : "")))
        .containsExactly(
            "endless[no bound!, no bound!]", "full[200,000!, 2.4 MB]", "under[99,999, 1.19 MB]");
    assertThat(chart.unsized()).map(Index.Link::text).containsExactly("unknown");
  }

  @Test
  void findingsComeWithTheirFixes() throws IOException {
    assertThat(Report.html(Review.of(Reviews.shops(1))))
        .contains(
            "error: unserved-query", "CREATE VIEW catalog_by_sku FROM catalog", "<b>4 of 6</b>");
  }

  @Test
  void theSameModelGivesTheSamePage() throws IOException {
    assertEquals(
        Report.html(Review.of(Reviews.shops(2))), Report.html(Review.of(Reviews.shops(2))));
  }

  @Test
  void anEntityAndAFamilyMayShareAName() {
    Model model =
        Model.parse("CREATE ENTITY a (KEY (id int)); CREATE COLUMN FAMILY a (KEY (id int))");
    assertThat(Report.html(Review.of(model)))
        .containsOnlyOnce("box entity")
        .containsOnlyOnce("box family");
  }

  @Test
  void anEmptyModelSaysSo() {
    assertThat(Report.html(Review.of(Model.parse(""))))
        .contains("no families yet", "Nothing is stored");
  }

  private static List<String> rowsOf(Review review, String family) {
    return ReviewPage.of(review).sections().stream()
        .filter(section -> section.link().text().equals(family))
        .flatMap(section -> section.rows().stream())
        .map(
            row ->
                row.key().stream().map(part -> part.value().text()).collect(joining(" "))
                    + ": "
                    + row.lines().stream().map(ReportTest::textOf).collect(joining(" / ")))
        .toList();
  }

  private static String textOf(RowPicture.Line line) {
    return line.slots().stream()
        .map(slot -> slot.value().text() + (slot.span() > 1 ? "×" + slot.span() : ""))
        .collect(joining(" "));
  }
}
