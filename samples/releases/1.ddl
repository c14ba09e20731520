-- The first release. docs/changing.md takes a store through all five.
CREATE COLUMN FAMILY users (KEY (id int), VALUE (usr text, town text, age text NULL, fax text NULL));
CREATE VIEW by_town FROM users (KEY (town), COLUMN (usr, id));
