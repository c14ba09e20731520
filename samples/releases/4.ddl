-- An age is a number, and nobody has a fax.
CREATE COLUMN FAMILY people WAS users (
  KEY   (id int),
  VALUE (login text WAS usr, verified boolean DEFAULT false, town text, age int NULL));
CREATE VIEW by_town FROM people (KEY (town), COLUMN (login, id));
CREATE VIEW towns AS SELECT town, count(*) AS people FROM people GROUP BY town;
