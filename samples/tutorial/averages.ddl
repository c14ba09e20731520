CREATE COLUMN FAMILY subjects (KEY (subject string), VALUE (coefficient int));

CREATE VIEW averages (COLUMN (average DESC, student)) AS
  SELECT student, round(sum(grade * coefficient) / sum(coefficient), 1) AS average
  FROM grades JOIN subjects USING (subject)
  GROUP BY student;
