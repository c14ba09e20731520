package dev.colonnade.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No statement reaches outside the store, unless the program allows it. */
class FileAccessTest {
  private static final String REFUSAL = "this session may not use files";

  private final Store store =
      Store.inMemory(Ddl.schema("CREATE COLUMN FAMILY t (KEY (id int), VALUE (word text))"));
  private Path file;

  @BeforeEach
  void saveFile(@TempDir Path directory) throws IOException {
    file = Files.writeString(directory.resolve("private.csv"), "id,word\n1,hidden\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM %s",
        "SELECT f.word FROM t JOIN %s AS f USING (id)",
        "EXPLAIN SELECT * FROM %s",
        "DESCRIBE %s",
        "INSERT INTO t SELECT * FROM %s",
        "COPY t FROM %s",
        "COPY t TO %s"
      })
  void aStatementWithAFileNeedsLeave(String form) {
    String statement = form.formatted(Values.toLiteral(file.toString()));
    Session session = Session.on(store);
    Session withStreams =
        Session.on(store, InputStream.nullInputStream(), OutputStream.nullOutputStream());
    assertThatThrownBy(() -> session.execute(statement)).hasMessageContaining(REFUSAL);
    assertThatThrownBy(() -> session.prepare(statement)).hasMessageContaining(REFUSAL);
    assertThatThrownBy(() -> session.run(Source.of("script", statement)))
        .hasMessageContaining(REFUSAL);
    assertThatThrownBy(() -> withStreams.execute(statement)).hasMessageContaining(REFUSAL);
    assertThatThrownBy(() -> store.transaction(tx -> Session.on(tx).execute(statement)))
        .hasMessageContaining(REFUSAL);
    assertThat(file).content().contains("hidden");
    assertThat(session.query("SELECT * FROM t").toList()).isEmpty();

    session.allowingFiles().run(Source.of("script", statement));
    assertThatThrownBy(() -> session.execute(statement)).hasMessageContaining(REFUSAL);
  }

  @Test
  void aQueryBoxDoesNotEvenTellWhetherAFileExists() {
    String select = "SELECT word FROM " + Values.toLiteral(file.toString());
    assertThatThrownBy(() -> Session.on(store).query(select)).hasMessageContaining(REFUSAL);
    assertThatThrownBy(() -> Session.on(store).query(select.replace("private", "missing")))
        .hasMessageContaining(REFUSAL);
    assertThat(Session.on(store).allowingFiles().query(select).toList())
        .containsExactly(Tuple.of("hidden"));
  }

  @Test
  void theStreamsOfTheProcessCountAsFiles() {
    assertThatThrownBy(() -> Session.on(store).execute("COPY t FROM STDIN"))
        .hasMessageContaining(REFUSAL);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Session.on(store, InputStream.nullInputStream(), out).execute("COPY t TO STDOUT");
    assertThat(out.toString(UTF_8)).startsWith("id,word");
  }
}
