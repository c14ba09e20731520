package dev.colonnade.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Migration;
import dev.colonnade.testkit.internal.CellCounter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A change that no stored bytes need reads and writes no record, nor any entry of a view. */
class AlterCostsTest {
  private static final String SCHEMA =
      """
      CREATE COLUMN FAMILY tests (KEY (test int), VALUE (weight int));
      CREATE COLUMN FAMILY marks (KEY (pupil int), COLUMN (test int), VALUE (score int, note text NULL));
      CREATE VIEW best FROM marks (KEY (test), COLUMN (note, score DESC, pupil));
      CREATE UNIQUE VIEW sat FROM marks (KEY (test, pupil));
      CREATE VIEW totals (COLUMN (points DESC, pupil)) AS
        SELECT pupil, sum(score * weight) AS points FROM marks m JOIN tests t ON m.test = t.test GROUP BY pupil;
      CREATE VIEW notes AS SELECT note, count(*) AS n FROM marks GROUP BY note;
      CREATE VIEW passes AS SELECT pupil, test, score FROM marks WHERE score > 5;
      CREATE VIEW by_score FROM passes (COLUMN (score, pupil, test));
      """;

  private final CellCounter reads = new CellCounter();
  private final CellCounter writes = CellCounter.ofTransactions();
  private final Store store =
      Store.on(reads.around(writes.around(EmbeddedEngine.inMemory())), StoreOptions.defaults());
  private final Session session = Session.on(store);

  @BeforeEach
  void fill() {
    store.apply(Ddl.schema(SCHEMA), Migration.Removal.KEEP);
    session.execute("INSERT INTO tests VALUES (1, 2)");
    for (int pupil = 0; pupil < 50; pupil++) {
      session.execute(
          "INSERT INTO marks VALUES (?, 1, ?, ?)",
          pupil,
          pupil % 10,
          pupil % 2 == 0 ? null : "odd");
    }
    reads.take();
    writes.take();
  }

  private void assertTookNothing() {
    assertThat(reads.take() + writes.take()).isLessThan(5);
    session.execute("INSERT INTO tests VALUES (1, 3)");
    assertThat(store.verify().problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RENAME score TO grade",
        "RENAME pupil TO student",
        "RENAME test TO exam",
        "RENAME note TO remark",
        "RENAME TO grades",
        "ADD late boolean DEFAULT false",
        "ADD room int NULL",
        "WITH ttl = 60"
      })
  void byAlter(String alteration) {
    session.execute("ALTER COLUMN FAMILY marks " + alteration);
    assertTookNothing();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "score | grade | grade int | grade int WAS score",
        "pupil | student | student int | student int WAS pupil",
        "note | remark | remark text NULL | remark text NULL WAS note",
        "points | total | (score int | (late boolean DEFAULT false, score int"
      })
  void byApply(String name, String newName, String declaration, String newDeclaration) {
    store.apply(
        Ddl.schema(
            SCHEMA.replaceAll("\\b" + name + "\\b", newName).replace(declaration, newDeclaration)),
        Migration.Removal.REFUSE);
    assertTookNothing();
  }
}
