-- A forum. The build generates the class Queries from this file.
CREATE COLUMN FAMILY account (KEY (id uuid), VALUE (name text COLLATE unicode_ci));
CREATE COLUMN FAMILY post (KEY (author uuid), COLUMN (id timeuuid DESC), VALUE (body text));

-- No two accounts have one name, whatever its case and accents.
CREATE UNIQUE VIEW account_by_name FROM account (KEY (name));

CREATE VIEW activity (COLUMN (posts DESC, author)) AS
  SELECT author, name, count(*) AS posts FROM post JOIN account ON account.id = author GROUP BY author, name;

CREATE QUERY add_account AS INSERT INTO account VALUES (?, ?);
CREATE QUERY add_post AS INSERT INTO post VALUES (?, now(), ?);
CREATE QUERY account_named AS SELECT id FROM account WHERE name = ?;
CREATE QUERY latest_posts AS SELECT id, body FROM post WHERE author = ? LIMIT 20;
CREATE QUERY most_active AS SELECT name, posts FROM activity LIMIT 10;
