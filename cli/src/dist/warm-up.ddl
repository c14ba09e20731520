-- bin/colonnade runs this once, to learn which classes to keep ready.
CREATE KEYSPACE school;
CREATE COLUMN FAMILY grades (KEY (year bigint), COLUMN (student text), VALUE (grade decimal, remark string NULL));
CREATE VIEW ranking FROM grades (KEY (year), COLUMN (grade DESC, student));
CREATE QUERY best AS SELECT rank(), student FROM grades WHERE year = ? ORDER BY grade DESC LIMIT 5 WITH TIES;
INSERT INTO grades VALUES (2010, 'Marie', 20), (2010, 'Zoé', 15.5);
COPY grades TO '../cache/warm-up.csv';
COPY grades FROM '../cache/warm-up.csv';
UPDATE grades SET grade = grade + 1 WHERE year = 2010 AND student = 'Zoé';
EXECUTE best (2010);
SELECT * FROM grades WHERE year = 2010 AND student >= 'M' LIMIT 10;
SELECT year, count(*), avg(grade) FROM grades GROUP BY year;
DELETE FROM grades WHERE year = 2010;
DESCRIBE;
