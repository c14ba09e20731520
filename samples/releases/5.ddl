-- People are found by their login.
CREATE COLUMN FAMILY people WAS users (
  KEY   (login text WAS usr),
  VALUE (id int, verified boolean DEFAULT false, town text, age int NULL));
CREATE VIEW by_town FROM people (KEY (town), COLUMN (login, id));
CREATE VIEW towns AS SELECT town, count(*) AS people FROM people GROUP BY town;
