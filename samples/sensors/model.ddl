-- Readings that are kept for 30 days, with hourly roll-ups by sensor and by network.
CREATE KEYSPACE weather;

CREATE ENTITY sensor (KEY (sensor_id text), VALUE (network text, place text));
CREATE ENTITY reading (KEY (sensor_id text, at timestamp), VALUE (celsius double)) REFERENCES sensor
  WITH ttl = 2592000;

EXPECT sensor (RECORDS 10000, network DISTINCT 20, sensor_id BYTES 8, network BYTES 10);
EXPECT reading (RECORDS 1000 PER SECOND);

CREATE QUERY recent AS SELECT at, celsius FROM reading WHERE sensor_id = ? ORDER BY at DESC LIMIT 60;
CREATE QUERY hourly AS
  SELECT hour(at) AS h, avg(celsius) AS mean, count(*) AS n FROM reading WHERE sensor_id = ? GROUP BY h ORDER BY h DESC LIMIT 168;
CREATE QUERY network_hours AS
  SELECT hour(at) AS h, sensor_id, avg(celsius) AS mean FROM reading WHERE network = ? GROUP BY h, sensor_id ORDER BY h DESC LIMIT 500;

CREATE QUERY record AS INSERT INTO reading VALUES (?, ?, ?);

EXPECT recent (CALLS 200 PER SECOND);
EXPECT hourly (CALLS 100 PER SECOND);
EXPECT network_hours (CALLS 20 PER SECOND);
EXPECT record (CALLS 1000 PER SECOND);
