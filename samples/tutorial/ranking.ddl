CREATE VIEW ranking FROM grades (KEY (subject), COLUMN (grade DESC, student));
