-- Views in which 0.2.0 kept other answers than later versions give, and one in which it did not.
CREATE COLUMN FAMILY t (KEY (id int), VALUE (ns bigint, x double, s set<decimal>));
CREATE VIEW seconds (KEY (second), COLUMN (id)) AS SELECT floor(ns / 1000000000) AS second, id FROM t;
CREATE VIEW by_x FROM t (COLUMN (x, id));
CREATE VIEW kinds (KEY (positive)) AS SELECT id > 0 AS positive, count(DISTINCT s) AS sets FROM t GROUP BY id > 0;
CREATE VIEW halves (KEY (id)) AS SELECT id, id / 2 AS half FROM t;
INSERT INTO t VALUES (1, 1700000000999999999, 0.0, {1.0}), (2, 0, -0.0, {1.00});
