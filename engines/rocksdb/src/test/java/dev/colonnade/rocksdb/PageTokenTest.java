package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.Page;
import dev.colonnade.Row;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A token shows nothing that its page does not, and lasts as long as the store. */
class PageTokenTest {
  private static final Schema SCHEMA =
      Ddl.schema(
          """
          CREATE COLUMN FAMILY staff (COLUMN (email text), VALUE (name text, salary int));
          CREATE VIEW by_salary FROM staff (COLUMN (salary DESC, email));
          """);
  private static final String SERVED = "SELECT name FROM staff ORDER BY salary DESC";

  record Person(String name) {}

  @TempDir Path directory;

  private Store filled(String name) {
    Store store = Store.open(directory.resolve(name), SCHEMA);
    Session.on(store)
        .execute(
            "INSERT INTO staff VALUES ('secret1', 'Ann', 900), ('secret2', 'Bo', 70), ('secret3',"
                + " 'Cy', 5)");
    return store;
  }

  private static String opaque(Page<?> page) {
    String token = page.nextToken().orElseThrow();
    assertThat(new String(Base64.getUrlDecoder().decode(token), ISO_8859_1))
        .doesNotContain("secret");
    return token;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {SERVED, "SELECT name FROM staff ORDER BY upper(name), email ALLOW FILTERING"})
  void oneWithHiddenValuesServesOnlyItsStoreAndItsClones(String select) {
    String token;
    try (Store store = filled("first")) {
      token = opaque(Session.on(store).query(select).page(1));
      store.cloneTo(directory.resolve("clone"));
    }
    for (String name : List.of("first", "clone")) {
      try (Store store = Store.open(directory.resolve(name))) {
        Session.on(store).execute("DELETE FROM staff WHERE email = 'secret1'");
        assertThat(Session.on(store).query(select).page(1, token).items())
            .containsExactly(Tuple.of("Bo"));
      }
    }
    try (Store other = filled("other")) {
      assertThatThrownBy(() -> Session.on(other).query(select).page(1, token))
          .hasMessageContaining("is not from this SELECT");
    }
  }

  @Test
  void aCursorHidesWhatItsRecordsLack() {
    try (Store store = filled("store")) {
      Row row = store.family("by_salary").row();
      String token = opaque(row.read(Slice.all()).as(Person.class).page(1));
      assertThat(row.read(Slice.all()).as(Person.class).page(1, token).items())
          .containsExactly(new Person("Bo"));
    }
  }

  @Test
  void oneThatHidesNothingServesAnyStore() {
    String select = "SELECT salary, email FROM staff ORDER BY salary DESC";
    try (Store one = filled("one");
        Store other = filled("other")) {
      String token = Session.on(one).query(select).page(2).nextToken().orElseThrow();
      assertThat(Session.on(other).query(select).page(2, token).items())
          .containsExactly(Tuple.of(5, "secret3"));
    }
  }
}
