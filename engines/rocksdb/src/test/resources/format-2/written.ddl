-- What version 0.2.0 was given at 2030-01-01T00:00:00Z, to write store.zip. It was killed after the last two statements,
-- which are still in its commit log.
CREATE KEYSPACE empty;
CREATE KEYSPACE école;
CREATE COLUMN FAMILY every_order (
  KEY    (a BytesType, b AsciiType DESC, c UTF8Type, d LongType DESC, e Int32Type, f ShortType, g ByteType, h IntegerType),
  COLUMN (i DecimalType DESC, j DoubleType, k FloatType, l BooleanType, m TimestampType, n SimpleDateType, o UUIDType,
          p LexicalUUIDType, q TimeUUIDType, r datetime, s text COLLATE unicode, t text COLLATE unicode_ci, u text COLLATE 'sv'));
INSERT INTO every_order VALUES
  (0x0001ff, 'a', 'é', -1, 2, 3, -4, -18446744073709551616, 14.50, -0.0, 0.1, true, '2024-01-15 12:00:00.5', '1969-12-31',
   784f66ca-613e-44c6-b19d-b47e3e7a4007, 80808080-8080-8080-8080-808080808080, ffffffff-0000-1000-8000-0000000000ff,
   '2024-01-15T12:00[Europe/Paris]', 'Zoé', 'ÉMILIE', 'öl');

CREATE COLUMN FAMILY every_type (
  KEY   (id unsigned),
  VALUE (a integer DEFAULT -1, b number NULL, c double NULL, d decimal DEFAULT 0.00, e string NULL, f varbinary NULL,
         g boolean NULL, h uuid NULL, i datetime NULL, j interval NULL, k array NULL, l map NULL, m scalar NULL, n any NULL, ...));
INSERT INTO every_type VALUES
  (18446744073709551615, 1, 1.0, 2, -12.34, '😀', 0xcafe, false, 784f66ca-613e-44c6-b19d-b47e3e7a4007, '2024-01-15T12:00+05:45',
   'P1Y2DT3.5S[last]', [1, [NULL]], {2: 'b', 1: 'a'}, 'x', {}, 'extra'), (0);

CREATE SUPER COLUMN FAMILY book (KEY (owner text), SUPERCOLUMN (place text), COLUMN (part text), VALUE (text text)) WITH field_count = 1;
INSERT INTO book VALUES ('Zoé', 'home', 'city', 'Lyon'), ('Zoé', 'work', 'city', 'Paris') USING TIMESTAMP 5;
DELETE FROM book USING TIMESTAMP 9 WHERE owner = 'Zoé' AND place = 'work';

CREATE COLUMN FAMILY hosts (KEY (host inet), COLUMN (at time DESC),
  VALUE (steps list<int> NULL, tags set<text> NULL, seen map<date, decimal> NULL, since timestamp NULL, born date NULL, weight float NULL));
INSERT INTO hosts VALUES ('2001:db8::1', '08:30:00.5', [3, 1, 3], {'b', 'a'}, {'2024-01-01': 1.50}, '2024-01-15 12:00', '1969-12-31', 0.5),
  ('192.0.2.1', '23:59', [], {}, {}, NULL, NULL, NULL);

CREATE COLUMN FAMILY école.élèves (KEY (classe text COLLATE unicode_ci), COLUMN (nom text COLLATE 'fr'), VALUE (note int));
INSERT INTO école.élèves VALUES ('Sixième', 'Zoé', 12), ('SIXIEME', 'Émile', 15), ('Sixième', 'Fanny', 9);

CREATE COLUMN FAMILY readings (KEY (sensor text, day(at)), COLUMN (at timestamp DESC), VALUE (celsius int NULL)) WITH ttl = 600;
CREATE VIEW warmest FROM readings (COLUMN (celsius DESC, sensor, at), VALUE ());
CREATE QUERY top AS SELECT rank(), sensor, celsius FROM readings ORDER BY celsius DESC LIMIT ? WITH TIES;
INSERT INTO readings VALUES ('attic', '2024-01-01', 20), ('attic', '2024-01-02', NULL), ('porch', '2024-01-03', 30), ('porch', '2024-01-04', 31);
INSERT INTO readings VALUES ('cellar', '2024-01-01', 12) USING TTL 0;
DELETE FROM readings WHERE sensor = 'porch' AND at = '2024-01-04';

-- A family and a view that the store has moved on from.
CREATE COLUMN FAMILY draft (KEY (k int));
DROP COLUMN FAMILY draft;
CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player int), VALUE (score int, note text NULL));
CREATE VIEW board FROM scores (KEY (game), COLUMN (score, player), VALUE ());
DROP VIEW board;
CREATE VIEW board FROM scores (KEY (game), COLUMN (score DESC, player), VALUE ());
CREATE QUERY page AS SELECT rank(), player, score FROM scores WHERE game = 1 ORDER BY score DESC, player LIMIT 3 OFFSET ?;
INSERT INTO scores VALUES (1, 0, 0, NULL);
INSERT INTO scores SELECT game, player + 1, score + 6, note FROM scores WHERE game = 1;
INSERT INTO scores SELECT game, player + 2, score + 4, note FROM scores WHERE game = 1;
INSERT INTO scores SELECT game, player + 4, score + 7, note FROM scores WHERE game = 1;
INSERT INTO scores SELECT game, player + 8, score + 6, note FROM scores WHERE game = 1;
INSERT INTO scores SELECT game, player + 16, score + 4, note FROM scores WHERE game = 1;
INSERT INTO scores SELECT game, player + 32, score + 7, note FROM scores WHERE game = 1;
INSERT INTO scores SELECT game, player + 64, score + 6, note FROM scores WHERE game = 1;
INSERT INTO scores SELECT game, player + 128, score + 4, note FROM scores WHERE game = 1;
INSERT INTO scores SELECT game, player + 256, score + 7, note FROM scores WHERE game = 1;
DELETE FROM scores WHERE game = 1 AND player >= 2 AND player < 4;

CREATE COLUMN FAMILY users (KEY (id bigint), VALUE (nickname text, email text NULL));
CREATE UNIQUE VIEW login FROM users (KEY (nickname));
CREATE UNIQUE VIEW mailboxes (KEY (address)) AS SELECT id, lower(email) AS address FROM users;
INSERT INTO users VALUES (1, 'ann', 'Ann@example.org'), (2, 'bo', NULL);
INSERT INTO users VALUES (3, 'guest', 'guest@example.org') USING TTL 600;

CREATE COLUMN FAMILY tests (KEY (test text), VALUE (course text, weight decimal));
CREATE COLUMN FAMILY results (KEY (student text), COLUMN (test text), VALUE (score int));
CREATE VIEW sheet (KEY (course), COLUMN (student, test)) AS SELECT course, student, test, score FROM results JOIN tests USING (test);
CREATE VIEW standings (KEY (course), COLUMN (points DESC, student)) AS
  SELECT course, student, sum(score * weight) AS points, max(score) AS best, avg(score) AS mean, count(*) AS taken
  FROM results JOIN tests USING (test) GROUP BY course, student;
INSERT INTO results VALUES ('Ann', 'quiz', 18), ('Ann', 'exam', 10), ('Bo', 'quiz', 9), ('Bo', 'oral', 11);
INSERT INTO results VALUES ('Bo', 'exam', 15) USING TTL 600;
INSERT INTO tests VALUES ('quiz', 'maths', 1), ('exam', 'maths', 1);

UPDATE tests SET weight = 3 WHERE test = 'exam';
INSERT INTO scores VALUES (1, 1, 99, 'late'), (2, 1, 5, NULL);
