package dev.colonnade.modeler.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.measure.Measurements;
import dev.colonnade.modeler.model.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The models that the tests draw. */
final class Reviews {
  static final String SCRIPT = "<script>alert(1)</script>";
  static final String IMAGE = "\"><img src=x onerror=alert(1)>";

  private Reviews() {}

  static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(Reviews.class, name), UTF_8);
  }

  /** Returns five layouts, two entities and six queries in each of so many keyspaces. */
  static Model shops(int keyspaces) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int i = 1; i <= keyspaces; i++) {
      text.append("CREATE KEYSPACE shop" + i + ";\n").append(resource("shop.ddl"));
    }
    return Model.parse(text.toString());
  }

  static Review measured(Model model, String family, String csv, Path scratch) throws IOException {
    Path file = Files.writeString(scratch.resolve("data.csv"), csv);
    return Review.of(
        model, Measurements.ofFile(model, model.schema().resolve(family).name(), file));
  }

  /** Returns three layouts whose names and values are markup, CJK or very long. */
  static Review awkward(Path scratch) throws IOException {
    Model model =
        Model.parse(
            """
            CREATE KEYSPACE "</title></style>$script";
            CREATE COLUMN FAMILY "$script" (
              KEY ("a""b" string), COLUMN (成绩 string), VALUE ($long string, "{{title}}" string NULL));
            CREATE VIEW $cjk FROM "$script" (KEY (成绩), COLUMN ("a""b" DESC));
            CREATE COLUMN FAMILY $long (KEY ($cjk string, "שלום 🙂" int));
            CREATE QUERY "</svg>$script" AS SELECT * FROM "$script" WHERE "a""b" = '$script';
            CREATE QUERY "<!--" AS SELECT * FROM "$script" WHERE $long = ?;
            CREATE ENTITY "<b>" (KEY (id int));
            CREATE ENTITY owner (KEY (id int)) REFERENCES "<b>" AS "$script";
            """
                .replace("$script", SCRIPT)
                .replace("$long", "w".repeat(250))
                .replace("$cjk", "成绩".repeat(100)));
    StringBuilder csv = new StringBuilder("\"a\"\"b\",成绩," + "w".repeat(250) + "\n");
    String image = '"' + IMAGE.replace("\"", "\"\"") + "x".repeat(60) + '"';
    for (String name :
        List.of(SCRIPT, image, "東京".repeat(90), "W".repeat(5000), "\u202Eabc", "\"a\nb\"", "한")) {
      csv.append(image + "," + name + "," + name + "\n");
    }
    return measured(model, SCRIPT, csv.toString(), scratch);
  }
}
