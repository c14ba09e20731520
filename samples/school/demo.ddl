-- Run after schema.ddl. The pupils and their grades are synthetic: SchoolGrades.java makes them up.
COPY grades FROM 'grades.csv';

-- A ranking with ties. Nothing is sorted here: it is the head of one stored row.
EXECUTE top_five ('Biologie', 2010);

-- A grade is corrected, and the ranking follows.
UPDATE grades SET grade = grade + 1, remark = 'marked again'
  WHERE subject = 'Biologie' AND year = 2010 AND student = 'Éloïse Müller';
EXECUTE top_five ('Biologie', 2010);
