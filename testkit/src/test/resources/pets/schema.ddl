CREATE KEYSPACE vet;
CREATE COLUMN FAMILY pets (KEY (owner string), COLUMN (name string));
