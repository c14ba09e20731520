-- The schema as it should be. 'colonnade diff' writes the migration that leads to it.
CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 3};

CREATE TABLE shop.orders (
  customer uuid,
  id       timeuuid,
  total    decimal,
  coupon   text,
  shipped  timestamp,
  PRIMARY KEY (customer, id)
) WITH CLUSTERING ORDER BY (id DESC) AND gc_grace_seconds = 86400;

CREATE INDEX orders_by_coupon ON shop.orders (coupon) USING 'sai';
