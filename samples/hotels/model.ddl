-- What a booking site knows and asks. 'colonnade design' turns it into schema.ddl.
CREATE KEYSPACE travel;

CREATE ENTITY city  (KEY (city string), VALUE (country string));
CREATE ENTITY hotel (KEY (hotel_id int), VALUE (name string, stars int, city string)) REFERENCES city;
EXPECT hotel (RECORDS 40000, city DISTINCT 800);

CREATE QUERY best_in_city AS SELECT name, stars, country FROM hotel WHERE city = ? ORDER BY stars DESC LIMIT 3;
CREATE QUERY one_hotel AS SELECT name, stars, city FROM hotel WHERE hotel_id = ?;
