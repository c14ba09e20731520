-- Each statement is accepted, unless a comment on its last line gives another outcome and part of the reason.
CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 3};
CREATE KEYSPACE bare; -- INVALID needs a replication
USE shop;
CREATE TABLE shpo.t (k int PRIMARY KEY); -- INVALID no keyspace is named 'shpo'
CREATE TYPE address (street text, zip int);
CREATE TABLE t (p int, a int, b int, v int, "V" int, s int STATIC, l list<int>, m map<text, int>, home address, PRIMARY KEY (p, a, b));
CREATE TABLE i (p int, q int, a int, x int, y int, z text, e vector<float, 2>, PRIMARY KEY ((p, q), a));
CREATE TABLE hits (page text PRIMARY KEY, n counter);
CREATE TABLE f (p text, a int, up frozen<set<int>>, down frozen<set<int>>, PRIMARY KEY (p, a, up, down)) WITH CLUSTERING ORDER BY (a ASC, up ASC, down DESC);
CREATE INDEX ON i (x);
CREATE INDEX ON i (y);
CREATE INDEX ON i (z) USING 'sai';
CREATE INDEX ON i (q) USING 'sai';
CREATE INDEX ON i (e) USING 'sai';

-- Schema
CREATE TABLE c (a int PRIMARY KEY, s int STATIC); -- INVALID static column
SELECT * FROM c; -- INVALID no table is named 'c'
CREATE TABLE c (a int PRIMARY KEY, b blob) WITH comment = 'made'; -- INVALID U+00A0
DROP TABLE c;
CREATE TABLE c (a list<int> PRIMARY KEY); -- INVALID must be frozen
CREATE TABLE c (a int PRIMARY KEY, order int); -- INVALID found 'order'
CREATE TABLE old (a int PRIMARY KEY) WITH read_repair_chance = 0.1; -- INVALID no option 'read_repair_chance'
SELECT * FROM old;
CREATE INDEX ON i (x); -- INVALID 'i_x_idx' exists already
ALTER TABLE tt ADD z int; -- INVALID no table is named 'tt'
ALTER TABLE t ADD n counter; -- INVALID table of counters
ALTER TABLE t ADD (f int, v int); -- INVALID has a column 'v' already
SELECT f FROM t; -- INVALID no column 'f'
ALTER TABLE i DROP x; -- INVALID the index 'i_x_idx' needs 'x'
ALTER TABLE t ADD gone int;
ALTER TABLE t DROP gone;
ALTER TABLE t ADD gone text; -- INVALID old data files
DROP TYPE address; -- INVALID in use
CREATE MATERIALIZED VIEW by_x AS SELECT * FROM i WHERE x IS NOT NULL PRIMARY KEY (x, p, q, a); -- INVALID each column of its key

-- Reads
SELECT count(*), "V", home.zip, m['a'], writetime(v) FROM t WHERE p = ? AND (a, b) > (:a, :b) ORDER BY a DESC LIMIT ?;
SELECT * FROM i WHERE p = 1 AND q = 1 AND x = 1;
SELECT * FROM i WHERE q = 1 AND z = 'a';
SELECT * FROM i WHERE z = 'a' ORDER BY e ANN OF [1.0, 2.0] LIMIT 3;
SELECT DISTINCT p, s FROM t WHERE token(p) > ?;
SELECT * FROM t WHERE p IN ? ORDER BY a LIMIT 5;
SELECT * FROM t WHERE p IN ? ORDER BY a; -- INVALID cannot be paged
SELECT * FROM t WHERE p = 1 AND a BETWEEN 1 AND 2; -- INVALID no BETWEEN
SELECT * FROM t WHERE p = 1 OR p = 2; -- INVALID no OR
SELECT * FROM t WHERE p = 1 AND a = 1 ORDER BY a ASC, b DESC; -- INVALID not stored in this order
SELECT s FROM t WHERE p = 1 AND a = 1; -- INVALID whole partition shares
SELECT writetime(a) FROM t WHERE p = 1; -- INVALID has no writetime
SELECT * FROM t WHERE p = '1'; -- INVALID 'p' is int, and '1' is not
SELECT * FROM t WHERE p = "1"; -- INVALID expected a value
SELECT * FROM i WHERE p IN (1, 2) AND q = 1 AND x = 1; -- INVALID cannot have IN
SELECT * FROM t WHERE l CONTAINS 1; -- NEEDS_FILTERING has no index
SELECT * FROM t WHERE p = 1 AND b = 1; -- NEEDS_FILTERING 'a', which sorts before it
SELECT * FROM i WHERE x = 1 AND y = 1; -- NEEDS_FILTERING several tests together
SELECT * FROM i WHERE z > 'a'; -- NEEDS_FILTERING not one that serves >
SELECT * FROM f WHERE p = 'a' AND a = 1 AND up CONTAINS 1; -- NEEDS_FILTERING does not select a range
SELECT * FROM f WHERE p = 'a' AND down CONTAINS 1; -- INVALID if its order is DESC
SELECT * FROM f WHERE p = 'a' AND (a) > (1) AND up CONTAINS 1 ALLOW FILTERING;

-- Writes
UPDATE t USING TTL ? SET l = [1] + l, m['a'] = 1, home.zip = ? WHERE p = 1 AND a IN (1, 2) AND b = 1;
UPDATE t SET l = l + [?] WHERE p = 1 AND a = 1 AND b = 1; -- INVALID cannot stand inside a collection
UPDATE t SET m = {'a': ?} WHERE p = 1 AND a = 1 AND b = 1; -- INVALID cannot stand inside a collection
UPDATE t SET s = 1 WHERE p = 1 IF s = null;
UPDATE hits SET n = n -1 WHERE page = 'a';
DELETE FROM t WHERE p = 1 AND a > 1;
INSERT INTO t JSON '{"p": 1, "a": "2", "b": 3, "\"V\"": 4, "l": [1]}';
INSERT INTO t JSON '{"p": 1, "a": 2'; -- INVALID not JSON
INSERT INTO t (p, a, v) VALUES (1, 1, 1); -- INVALID no value for 'b'
INSERT INTO hits (page, n) VALUES ('a', 1); -- INVALID takes no INSERT
UPDATE t SET v = 1 WHERE a = 1 AND b = 1; -- INVALID whole partition key
UPDATE t SET v = v + 1 WHERE p = 1 AND a = 1 AND b = 1; -- INVALID only a counter
DELETE v FROM t WHERE p = 1; -- INVALID whole primary key
BEGIN BATCH
  INSERT INTO t (p, a, b) VALUES (1, 1, 1) IF NOT EXISTS;
  DELETE FROM t WHERE p = 2;
APPLY BATCH; -- INVALID one partition
BEGIN BATCH DELETE FROM t WHERE p = 3 DELETE s FROM t WHERE p = (int) 4 IF s = 1 APPLY BATCH; -- INVALID one partition
BEGIN BATCH DELETE FROM t WHERE p = 9 DELETE s FROM t WHERE p = 1 + 2 * 3 IF s = 1 APPLY BATCH; -- INVALID one partition
BEGIN BATCH DELETE FROM t WHERE p = 09 DELETE s FROM t WHERE p = (1 + 2) * 3 IF s = 1 APPLY BATCH;
BEGIN BATCH INSERT INTO f (p, a, up, down) VALUES ('a', 1, {1}, {1}) IF NOT EXISTS DELETE FROM f WHERE p = 'A' APPLY BATCH; -- INVALID one partition
BEGIN BATCH UPDATE hits SET n = n + 1 WHERE page = 'a' APPLY BATCH; -- INVALID logged
CREATE TABLE prices (price decimal PRIMARY KEY);
BEGIN BATCH DELETE FROM prices WHERE price = 1.0 DELETE FROM prices WHERE price = 1.00 IF EXISTS APPLY BATCH; -- INVALID one partition
DELETE FROM t WHERE p = 1 -- INVALID expected ';'
SELECT * FROM t;

-- What other servers print, and what is no part of a model
CREATE TABLE scylla (k int PRIMARY KEY) WITH caching = {'enabled': 'true'} AND tombstone_gc = {'mode': 'timeout'}; -- NOT_JUDGED ScyllaDB
SELECT * FROM scylla WHERE k = 1;
ATTACH SERVICE LEVEL batch TO loader; -- NOT_JUDGED ATTACH
CREATE FUNCTION twice(n int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS $$ return 2 * n; $$; -- NOT_JUDGED CREATE FUNCTION
SELECT twice(v) FROM t;
SELECT release_version FROM system.local; -- NOT_JUDGED own tables
CREATE TABLE places (id int PRIMARY KEY, p 'PointType', d duration); -- NOT_JUDGED 'PointType' is not Cassandra's own
INSERT INTO places (id, p, d) VALUES (1, 'POINT(1 2)', P0001-02-03T04:05:06);
UPDATE places SET d = -P0001-02-03T04:05:06 WHERE id = 1;
UPDATE places SET d = -P1D WHERE id = 1;
UPDATE places SET d = p0001-02-03t04:05:06 WHERE id = 1; -- INVALID 03
ALTER TABLE places ADD r 'org.apache.cassandra.db.marshal.DateRangeType'; -- NOT_JUDGED 'DateRangeType'
ALTER TABLE places ADD mine 'com.example.MoneyType'; -- NOT_JUDGED not Cassandra's own
ALTER TABLE places ADD name 'UTF8Typ'; -- INVALID has no class 'UTF8Typ'
ALTER TABLE places ADD names 'ListType'; -- INVALID 'ListType' is not a type
ALTER TABLE places ADD n 'Int32Type';
UPDATE places SET n = '5' WHERE id = 1; -- INVALID 'n' is int
TRUNCATE TABLE places USING TIMEOUT 5m; -- NOT_JUDGED ScyllaDB
TRUNCATE plaecs USING TIMEOUT 5m; -- INVALID no table is named
TRUNCATE places USING TTL 5; -- INVALID takes no TTL
SELECT * FROM places USING SERVICE LEVEL batch; -- NOT_JUDGED ScyllaDB
SELECT * FROM MUTATION_FRAGMENTS(places); -- NOT_JUDGED ScyllaDB
SELECT * FROM places_scylla_cdc_log; -- NOT_JUDGED another server
SELECT * FROM places WHERE solr_query = 'v:a*'; -- NOT_JUDGED DataStax
SELECT * FROM plaecs WHERE solr_query = 'v:a*'; -- INVALID no table is named
SELECT * FROM places WHERE GEO_DISTANCE(p, [1, 2]) < 5; -- NOT_JUDGED DataStax
SELECT * FROM i ORDER BY z BM25 OF 'a' LIMIT 3; -- NOT_JUDGED DataStax
REBUILD SEARCH INDEX ON places; -- NOT_JUDGED DataStax
DEBUG
CREATE TABLE person (id int PRIMARY KEY) WITH VERTEX LABEL person; -- NOT_JUDGED DataStax
SELECT id FROM person; -- NOT_JUDGED depends on the statement at
CREATE KEYSPACE amazon WITH replication = {'class': 'SingleRegionStrategy'} AND tags = {'a': 'b'}; -- NOT_JUDGED SingleRegionStrategy
ALTER TABLE scylla ADD TAGS {'a': 'b'}; -- NOT_JUDGED Amazon
