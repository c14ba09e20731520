-- A new field, which every record must have.
CREATE COLUMN FAMILY users (
  KEY   (id int),
  VALUE (usr text, verified boolean DEFAULT false, town text, age text NULL, fax text NULL));
CREATE VIEW by_town FROM users (KEY (town), COLUMN (usr, id));
