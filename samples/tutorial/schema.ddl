CREATE COLUMN FAMILY grades (
  KEY    (student string COLLATE unicode),
  COLUMN (subject string),
  VALUE  (grade decimal)
);
