-- For 'colonnade design grades.csv questions.ddl': the three best averages in a subject.
CREATE QUERY best AS
  SELECT student, round(avg(grade), 2) AS mean FROM grades WHERE subject = ? GROUP BY student ORDER BY mean DESC LIMIT 3;
