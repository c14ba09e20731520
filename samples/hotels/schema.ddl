-- What a booking site knows and asks. 'colonnade design' turns it into schema.ddl.
CREATE KEYSPACE travel;

CREATE ENTITY city  (KEY (city string), VALUE (country string));
CREATE ENTITY hotel (KEY (hotel_id int), VALUE (name string, stars int, city string)) REFERENCES city;
EXPECT hotel (RECORDS 40000, city DISTINCT 800);

-- Serves one_hotel.
-- The application maintains it on these writes:
--   an insert, change or delete of hotel: its one record
--   a change of city.country: every record of that city (city)
CREATE COLUMN FAMILY hotel_by_hotel_id (
  KEY (
    hotel_id Int32Type   -- tested for equality in one_hotel
  ),
  VALUE (name string, stars Int32Type, city string, country string)
);
EXPECT hotel_by_hotel_id (RECORDS 40000, city DISTINCT 800) UNIQUE (hotel_id);

-- Serves best_in_city. A row comes to 100 cells and 3,220 bytes.
CREATE VIEW hotel_by_city FROM hotel_by_hotel_id (
  KEY (
    city   -- tested for equality in best_in_city
  ),
  COLUMN (
    stars DESC,  -- the order in best_in_city
    hotel_id     -- tells one hotel from another
  )
);

CREATE QUERY best_in_city AS
  SELECT name, stars, country FROM hotel_by_city WHERE city = ? ORDER BY stars DESC LIMIT 3;
CREATE QUERY one_hotel AS
  SELECT name, stars, city FROM hotel_by_hotel_id WHERE hotel_id = ?;
