CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 3};

CREATE TABLE shop.orders (
  customer uuid,
  id       timeuuid,
  total    decimal,
  PRIMARY KEY (customer, id)
) WITH CLUSTERING ORDER BY (id DESC);
