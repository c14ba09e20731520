package dev.colonnade.ddl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.colonnade.ddl.syntax.Completion;
import dev.colonnade.ddl.syntax.Lexeme;
import dev.colonnade.ddl.tree.Scope;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompletionTest {
  private static final Scope SCOPE =
      new Scope(
          Ddl.schema(
              """
              CREATE KEYSPACE school;
              CREATE COLUMN FAMILY grades (KEY (year int), COLUMN (élève text), VALUE ("the mark" int));
              CREATE VIEW ranking FROM grades (KEY (year), COLUMN ("the mark", élève));
              CREATE QUERY best AS SELECT * FROM grades WHERE year = ?;
              CREATE COLUMN FAMILY rooms (KEY (yard int));
              """),
          null);

  /** The cursor is at the ^. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DESCRIBE; sel^                              | SELECT
          SELECT * FROM ^                             | UNNEST, grades, ranking, rooms
          SELECT * FROM school.r^                     | school.ranking, school.rooms
          INSERT INTO ^                               | grades, rooms
          DROP VIEW r^                                | ranking
          COPY rooms FROM 'a' WITH foo^               | footer
          CREATE COLUMN FAMILY f (KEY (a int)) WITH t^ | ttl
          EXECUTE ^                                   | best
          USE s^                                      | school
          SELECT y^                                   | year(, year, yard
          SELECT y^ FROM rooms; DESCRIBE grades       | year(, yard
          SELECT '😀', É^ FROM grades                 | élève
          SELECT cou^                                 | count(
          UPDATE grades /* a; */ SET "t^              | "the mark"
          SELECT * FROM grades WHERE year = 1 o^      | OR, ORDER, OFFSET
          CREATE COLUMN FAMILY f (KEY (a TimeU^       | TimeUUIDType
          CREATE COLUMN FAMILY g^                     | ``
          SELECT * FROM -- gr^                        | ``
          SELECT 'y^                                  | ``
          FROM FROM ^                                 | ``
          """)
  void offersWhatCanComeNext(String typed, String expected) {
    Completion completion =
        Completion.at(
            typed.replace("^", ""), typed.indexOf('^'), SCOPE, List.of("footer", "format"));

    assertEquals(expected, String.join(", ", completion.words()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-- a", "USE a;", "USE a; -- it's", "USE a; /* b */", "'😀';"})
  void isFinished(String script) {
    assertTrue(Lexeme.isFinished(script));
  }

  @ParameterizedTest
  @ValueSource(strings = {"USE a", "USE a -- ;", "USE a; /* ;", "SELECT 'it''s;", "USE \"a;"})
  void isNotFinished(String script) {
    assertFalse(Lexeme.isFinished(script));
  }
}
