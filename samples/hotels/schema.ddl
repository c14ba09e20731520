-- What a booking site knows and asks. 'colonnade design' turns it into schema.ddl.
CREATE KEYSPACE travel;

CREATE ENTITY city  (KEY (city string), VALUE (country string));
CREATE ENTITY hotel (KEY (hotel_id int), VALUE (name string, stars int, city string)) REFERENCES city;
EXPECT hotel (RECORDS 40000, city DISTINCT 800);

-- Designed: Each city is written here.
-- A write changes about 50 entries of hotel_by_city, one for each hotel that refers to it.
CREATE COLUMN FAMILY city (
  KEY (
    city string   -- tells one city from another
  ),
  VALUE (country string)
);

-- Designed: Each hotel is written here. Serves one_hotel.
-- A write changes 1 entry of hotel_by_city.
CREATE COLUMN FAMILY hotel (
  KEY (
    hotel_id int   -- tested for equality in one_hotel
  ),
  VALUE (name string, stars int, city string)
);

-- Designed: Serves best_in_city. A row comes to 100 cells and 3,220 bytes.
CREATE VIEW hotel_by_city (
  KEY (
    city   -- tested for equality in best_in_city
  ),
  COLUMN (
    stars DESC,  -- the order in best_in_city
    hotel_id     -- tells one hotel from another
  )
) AS
  SELECT hotel_id, city, stars, name, country
  FROM hotel
  JOIN city USING (city);

-- Designed: Served by a view with all that it shows. The runner-up, one slice with lookups of city,
-- would add 46% of the bill.
-- Designed from (e9f164): CREATE QUERY best_in_city AS SELECT name, stars, country FROM hotel WHERE city = ? ORDER BY stars DESC LIMIT 3
CREATE QUERY best_in_city AS
  SELECT name, stars, country FROM hotel_by_city WHERE city = ? ORDER BY stars DESC LIMIT 3;
CREATE QUERY one_hotel AS SELECT name, stars, city FROM hotel WHERE hotel_id = ?;
