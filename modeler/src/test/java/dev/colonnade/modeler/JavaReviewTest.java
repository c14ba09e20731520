package dev.colonnade.modeler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.modeler.model.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The CQL in Java sources. */
class JavaReviewTest {
  @TempDir Path directory;

  /** Returns the file, the line and the code of each finding. */
  private List<String> check(String members) throws IOException {
    Files.writeString(
        directory.resolve("schema.cql"), "CREATE TABLE users (id uuid PRIMARY KEY, name text);");
    Files.writeString(
        directory.resolve("Names.java"),
        """
        interface Names {
         String TABLE = "users";
         String BAD = "SELECT bad FROM users";
         String SQL = "SELECT a FROM b JOIN c"; }
        """);
    Files.writeString(
        directory.resolve("Dao.java"),
        "import com.datastax.oss.driver.api.core.*; import static p.Names.TABLE; class Dao {\n"
            + members
            + "}");
    Model model = Model.read(directory);
    Review review = Review.of(model);
    return Stream.concat(review.findings().stream(), review.unjudged().stream())
        .map(
            finding -> {
              Place place = finding.placeIn(model).orElseThrow();
              return Path.of(place.source().name()).getFileName()
                  + ":"
                  + place.line()
                  + " "
                  + finding.code();
            })
        .toList();
  }

  @Test
  void aFindingIsOnTheLineOfItsFault() throws IOException {
    assertThat(
            check(
                """
                static final String A = "SELECT name " + "FROM " + TABLE
                    + " WHERE id = ?"
                    + " AND nam = ?";
                static final String B = \"""
                    SELECT name -- it's all
                    FROM users
                    WHERE name = ?
                    \""";
                void f() { session.execute("SEL" + "ECT * FROM " + Names.TABLE + " WHERE id = ?;"); session.execute(Names.BAD); }
                void g() { String own = "users"; session.execute("DELETE FROM " + own + "\\n WHERE id = 'x'"); }
                """))
        .containsExactlyInAnyOrder(
            "Dao.java:4 invalid-cql",
            "Dao.java:8 unserved-query",
            "Dao.java:11 invalid-cql",
            "Names.java:3 invalid-cql");
  }

  @Test
  void aConstantMayBeInheritedOrBeTheStartOfOthers() throws IOException {
    assertThat(
            check(
                """
                interface Own { String OWN = "users"; } static class Base<T> implements Own {}
                class Sub extends Base<String> { void f() { s.execute("SELECT id,"
                    + "nam FROM " + OWN); } }
                void g() { String base = "SELECT name FROM users WHERE"; s.prepare(base + " id = ?"); }
                void h() { String all = "SELECT nam FROM users";
                    s.prepare(all); s.prepare(all + " LIMIT 1"); }
                """))
        .containsExactly(
            "Dao.java:4 invalid-cql", "Dao.java:6 invalid-cql", "Dao.java:7 invalid-cql");
  }

  @Test
  void aFileIsReadHoweverItIsSavedOrElseRefused() throws IOException {
    String text =
        "import com.datastax.X; /* é */ class Saved { final String a = \"SELECT nam FROM users\";"
            + " }";
    Path file = directory.resolve("Saved.java");
    Files.writeString(file, "\uFEFF" + text);
    assertThat(check("")).containsExactly("Saved.java:1 invalid-cql");
    Files.writeString(file, text, ISO_8859_1);
    assertThat(check("")).containsExactly("Saved.java:1 invalid-cql");
    Files.writeString(file, text.replace("nam", "né"), ISO_8859_1);
    assertThatThrownBy(() -> check("")).hasMessageContainingAll("Saved.java:1:", "not UTF-8");
    Files.writeString(file, text, UTF_16);
    assertThatThrownBy(() -> check("")).hasMessageContainingAll("Saved.java", "not UTF-8");
  }

  @Test
  void annotationsHaveTheirOwnMarkers() throws IOException {
    assertThat(
            check(
                """
                @Query("SELECT * FROM users WHERE id = ?0") User a(UUID id);
                @Query(value = "SELECT * FROM users WHERE id = :#{#user.id} AND name = ?1", allowFiltering = true) User b(User user, String name);
                @Query("UPDATE users SET nam = :name WHERE id = :id") void c(UUID id, String name);
                @Query("SELECT * FROM ${qualifiedTableId}") User d();
                @Query("SELECT * FROM users WHERE id = :id LIMIT :limit") User e(UUID id, int limit);
                """))
        .containsExactly("Dao.java:4 invalid-cql", "Dao.java:5 not-judged");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "void f(String TABLE) { session.execute(\"SELECT * FROM \" + TABLE); }",
        "void f(String n) { session.execute(\"SELECT * FROM users WHERE id = '\" + n + \"'\"); }",
        "void f() { String q = \"SELECT * FROM users WHERE\"; q += \" id = ?\"; }",
        "void f() { b.append(\"SELECT * FROM users WHERE name = '\"); }",
        "void f() { String.format(\"SELECT * FROM %s\", t); }",
        "static final String Q = \"SELECT * FROM %s\"; void f() { Q.formatted(t); }",
      })
  void whatIsPutTogetherAtRunTimeIsNotJudged(String member) throws IOException {
    assertThat(check(member)).containsExactly("Dao.java:2 not-judged");
  }

  @Test
  void wordsForPeopleAreLeftAlone() throws IOException {
    assertThat(
            check(
                "void f() { log.info(\"Delete {} from the cache\"); throw new MyException(\"Select"
                    + " one from the list\"); }"))
        .isEmpty();
  }

  @Test
  void soIsSqlForAnotherDatabase() throws IOException {
    Files.writeString(
        directory.resolve("Other.java"),
        "import com.datastax.Uuids; import java.sql.Connection; class Other { final String a ="
            + " \"SELECT a FROM b JOIN c\"; }");

    assertThat(check("")).isEmpty();
  }

  @Test
  void withNoSchemaFileTheProgramsOwnCreatesAreTheSchema() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("Main.java"),
            "import com.datastax.X;\n"
                + "class Main {\n"
                + " final String a = \"SELECT v FROM t WHERE id = 1\";\n"
                + " final String b = \"CREATE TABLE t (id int PRIMARY KEY)\"; void f() {"
                + " s.execute(b + options()); } }");

    assertThat(Review.of(Model.read(file)).findings())
        .singleElement()
        .satisfies(finding -> assertThat(finding.place().line()).isEqualTo(3));
  }
}
