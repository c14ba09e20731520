package dev.colonnade.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.SystemStreamLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The build of the samples runs both goals through Maven itself. */
class CheckMojoTest {
  @Test
  void anErrorInAJavaStringFailsTheBuildAtItsLine(@TempDir Path base) throws IOException {
    Files.writeString(
        Files.createDirectories(base.resolve("src/main/resources")).resolve("schema.cql"),
        "CREATE TABLE users (id uuid PRIMARY KEY, name text);");
    Files.writeString(
        Files.createDirectories(base.resolve("src/main/java")).resolve("Users.java"),
        """
        import com.datastax.oss.driver.api.core.CqlSession;
        class Users {
          static final String ONE = "SELECT nam FROM users WHERE id = ?";
        }
        """);
    List<String> errors = new ArrayList<>();
    CheckMojo check = new CheckMojo();
    check.project.setFile(base.resolve("pom.xml").toFile());
    check.setLog(
        new SystemStreamLog() {
          @Override
          public void error(CharSequence line) {
            errors.add(line.toString());
          }
        });

    assertThrows(MojoFailureException.class, check::execute);
    assertThat(errors)
        .singleElement()
        .asString()
        .contains("Users.java:3:37: error[invalid-cql]", "did you mean 'name'");
  }

  @Test
  void aUsualFolderWithNothingToReadIsPassedOver(@TempDir Path base) throws IOException {
    Files.createDirectories(base.resolve("src/main/java"));
    CheckMojo check = new CheckMojo();
    check.project.setFile(base.resolve("pom.xml").toFile());
    assertThat(assertThrows(MojoFailureException.class, check::execute))
        .hasMessageContaining("nothing to read");

    Files.writeString(
        Files.createDirectories(base.resolve("src/main/resources")).resolve("schema.cql"),
        "CREATE TABLE users (id uuid PRIMARY KEY, name text);");
    assertDoesNotThrow(check::execute);
  }

  @Test
  void aQueryThatCannotRunFailsGenerationAtItsLine(@TempDir Path base) throws IOException {
    Files.writeString(
        Files.createDirectories(base.resolve("src/main/resources")).resolve("shop.ddl"),
        """
        CREATE COLUMN FAMILY items (KEY (id bigint), VALUE (title text));
        CREATE QUERY item AS SELECT titel FROM items WHERE id = ?;
        """);
    GenerateMojo generate = new GenerateMojo();
    generate.project.setFile(base.resolve("pom.xml").toFile());
    generate.packageName = "shop";
    generate.outputDirectory = base.resolve("target").toFile();

    assertThat(assertThrows(MojoFailureException.class, generate::execute))
        .hasMessageContainingAll("shop.ddl:2:", "'titel'");
  }
}
