-- One family and two views: products by their code, by price, and by rating.
CREATE KEYSPACE shop;

CREATE COLUMN FAMILY products (
  KEY   (sku string),
  VALUE (category string, name string, price decimal, rating decimal NULL, details map DEFAULT {})
);
CREATE VIEW by_price  FROM products (KEY (category), COLUMN (price, sku), VALUE (name));
CREATE VIEW by_rating FROM products (KEY (category), COLUMN (rating DESC, sku), VALUE (name));

INSERT INTO products (sku, category, name, price, rating, details) VALUES
  ('K-1', 'kitchen', 'Kettle',  34.90, 4.6,  {'litres': 1.7}),
  ('K-2', 'kitchen', 'Whisk',    6.50, 4.8,  {}),
  ('K-3', 'kitchen', 'Skillet', 52.00, NULL, {'cm': 28, 'oven_safe': true}),
  ('G-1', 'garden',  'Trowel',   9.90, 4.1,  {});

-- Each SELECT names the family, and is answered by the view that has its order.
SELECT name, price FROM products WHERE category = 'kitchen' AND price < 50 ORDER BY price;

-- A product with no rating comes last.
SELECT name, rating FROM products WHERE category = 'kitchen' ORDER BY rating DESC;

UPDATE products SET price = price - 30 WHERE sku = 'K-1';
SELECT name, price FROM products WHERE category = 'kitchen' ORDER BY price LIMIT 1;
