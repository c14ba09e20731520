-- Run after schema.ddl. The hotels are made up.
INSERT INTO hotel_by_hotel_id (hotel_id, name, stars, city, country) VALUES
  (1, 'Les Deux Ponts', 3, 'Lyon',  'France'),
  (2, 'La Soierie',     5, 'Lyon',  'France'),
  (3, 'Auberge du Quai', 2, 'Lyon', 'France'),
  (4, 'La Traboule',    4, 'Lyon',  'France'),
  (5, 'Casa do Rio',    4, 'Porto', 'Portugal');

EXECUTE best_in_city ('Lyon');
EXECUTE one_hotel (5);
