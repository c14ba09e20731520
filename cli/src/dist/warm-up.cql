-- bin/colonnade checks this once, to learn which classes to keep ready.
CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 3};
CREATE TYPE address (street text, zip int);
CREATE TABLE orders (
  customer uuid, placed timestamp, total decimal, coupon text, items map<text, int>, ship_to frozen<address>,
  PRIMARY KEY (customer, placed)
) WITH CLUSTERING ORDER BY (placed DESC) AND default_time_to_live = 86400 AND compaction = {'class': 'LeveledCompactionStrategy'};
ALTER TABLE orders ADD notes list<text>;
CREATE INDEX ON orders (coupon) USING 'sai';
SELECT total, writetime(total) FROM orders WHERE customer = ? AND placed > '2024-06-30' ORDER BY placed LIMIT 10;
SELECT count(*) FROM orders WHERE coupon = 'spring';
BEGIN BATCH
  INSERT INTO orders (customer, placed, total, ship_to) VALUES (?, toTimestamp(now()), 9.5, {zip: 1}) USING TTL ?;
  UPDATE orders SET notes = notes + ['paid'], items[?] = 1 WHERE customer = ? AND placed = ? IF total = 0;
APPLY BATCH;
DELETE FROM orders WHERE customer = :customer AND placed IN (?, ?);
