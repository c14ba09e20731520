-- Four families and a view, one of each kind. The test repeats them in several keyspaces.
CREATE ENTITY person (KEY (person_id uuid), VALUE (name string));
CREATE ENTITY sale (KEY (sale_id timeuuid), VALUE (seller_id uuid, buyer_id uuid))
  REFERENCES person AS seller (seller_id), person AS buyer (buyer_id);
CREATE QUERY sales_of AS SELECT sale_id FROM sale WHERE seller_id = ?;

CREATE COLUMN FAMILY catalog (KEY (id unsigned), VALUE (sku string, price decimal, tags array NULL));
CREATE QUERY item AS SELECT * FROM catalog WHERE id = ?;
CREATE QUERY item_by_sku AS SELECT * FROM catalog WHERE sku = ?;

CREATE SUPER COLUMN FAMILY address_book (
  KEY (owner string), SUPERCOLUMN (address UTF8Type COLLATE unicode_ci), COLUMN (part string), VALUE (text string));

CREATE COLUMN FAMILY visits (
  KEY (shop string, day(at)), COLUMN (at TimestampType DESC, door int), VALUE (people int)) WITH ttl = 2592000;
CREATE QUERY recent_visits AS SELECT * FROM visits WHERE shop = ? AND at >= ? AND at < ?;
EXPECT visits (at DISTINCT 1 PER MINUTE, door DISTINCT 4);

CREATE COLUMN FAMILY orders (KEY (customer string), COLUMN (id timeuuid DESC), VALUE (shop string, total decimal));
CREATE VIEW orders_by_shop FROM orders (KEY (shop), COLUMN (total DESC, customer, id));
CREATE QUERY history AS SELECT * FROM orders WHERE customer = ?;
CREATE QUERY best_orders AS SELECT * FROM orders WHERE shop = ? ORDER BY total DESC LIMIT 10;
EXPECT orders (RECORDS 5000 PER DAY, customer DISTINCT 90000, shop DISTINCT 12) FOR 730 DAYS;
