-- Run after schema.ddl. The pupils and their grades are synthetic: SchoolGrades.java makes them up.
COPY grades FROM 'grades.csv';

-- A ranking with ties. Nothing is sorted here: it is the head of one stored row.
EXECUTE top_five ('Biologie', 2010);

-- A ranking by weighted average. The store keeps it, so this too is the head of one row.
CREATE COLUMN FAMILY subjects (KEY (subject UTF8Type), VALUE (coefficient int));
INSERT INTO subjects VALUES ('Biologie', 2), ('Français', 3), ('Géographie', 1), ('Mathématiques', 3), ('Physique', 2);

CREATE VIEW standings (KEY (year), COLUMN (average DESC, student)) AS
  SELECT year, student, round(sum(grade * coefficient) / sum(coefficient), 2) AS average
  FROM grades JOIN subjects USING (subject)
  GROUP BY year, student;
CREATE QUERY podium AS SELECT rank(), student, average FROM standings WHERE year = ? LIMIT 2;
EXECUTE podium (2010);

-- A grade is corrected, and a coefficient changes. The ranking follows each.
UPDATE grades SET grade = 15.5, remark = 'marked again'
  WHERE subject = 'Français' AND year = 2010 AND student = 'Jérôme Kaïdi';
EXECUTE podium (2010);

UPDATE subjects SET coefficient = 4 WHERE subject = 'Biologie';
EXECUTE podium (2010);

-- Who has not handed in a test: the pupils of its class who have no paper. The store keeps that list too.
CREATE COLUMN FAMILY pupils (KEY (class text), COLUMN (student UTF8Type COLLATE unicode));
CREATE COLUMN FAMILY tests  (KEY (test text), VALUE (class text));
CREATE COLUMN FAMILY papers (KEY (test text), COLUMN (student UTF8Type COLLATE unicode));
CREATE VIEW overdue (KEY (test), COLUMN (student)) AS
  SELECT test, student FROM tests t JOIN pupils p USING (class)
  WHERE NOT EXISTS (SELECT 1 FROM papers WHERE papers.test = t.test AND papers.student = p.student);

INSERT INTO pupils VALUES ('3B', 'Adèle Pétrin'), ('3B', 'Jérôme Kaïdi'), ('3B', 'Loïc Faure'), ('3C', 'Théo Öztürk');
INSERT INTO tests VALUES ('Cells', '3B');
INSERT INTO papers VALUES ('Cells', 'Jérôme Kaïdi');
SELECT test, student FROM overdue WHERE test = 'Cells';
