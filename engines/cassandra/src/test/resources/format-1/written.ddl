-- What version 0.1.0 was given, to write the keyspace that keyspace.cql holds.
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

CREATE COLUMN FAMILY readings (KEY (sensor text, day(at)), COLUMN (at timestamp DESC), VALUE (celsius int NULL)) WITH ttl = 315360000;
CREATE VIEW warmest FROM readings (COLUMN (celsius DESC, sensor, at), VALUE ());
CREATE QUERY top AS SELECT rank(), sensor, celsius FROM readings ORDER BY celsius DESC LIMIT ? WITH TIES;
INSERT INTO readings VALUES ('attic', '2024-01-01', 20), ('attic', '2024-01-02', NULL);
INSERT INTO readings VALUES ('cellar', '2024-01-01', 12) USING TTL 0;
INSERT INTO readings VALUES ('porch', '2024-01-03', 30), ('porch', '2024-01-04', 31), ('shed', '2024-01-01', 5);
DELETE FROM readings WHERE sensor = 'porch' AND at = '2024-01-04';
UPDATE readings SET celsius = 8 WHERE sensor = 'shed' AND at = '2024-01-01';
INSERT INTO readings VALUES ('oven', '2024-01-01', 200) USING TTL 30;

CREATE COLUMN FAMILY école.élèves (KEY (classe text COLLATE unicode_ci), COLUMN (nom text COLLATE 'fr'), VALUE (note int));
INSERT INTO école.élèves VALUES ('Sixième', 'Zoé', 12), ('SIXIEME', 'Émile', 15), ('Sixième', 'Fanny', 9);
