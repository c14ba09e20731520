-- Grades are written by pupil, and kept a second time in the order of a ranking.
CREATE KEYSPACE school;

CREATE COLUMN FAMILY grades (
  KEY    (subject UTF8Type, year LongType),
  COLUMN (student UTF8Type COLLATE unicode),
  VALUE  (grade decimal, remark string NULL)
);

CREATE VIEW ranking FROM grades (
  KEY    (subject, year),
  COLUMN (grade DESC, student)
);

CREATE QUERY top_five AS
  SELECT rank(), student, grade FROM grades
  WHERE subject = ? AND year = ? ORDER BY grade DESC LIMIT 5 WITH TIES;
