-- Run after schema.ddl. The hotels are made up.
INSERT INTO city VALUES ('Lyon', 'France'), ('Porto', 'Portugal');
INSERT INTO hotel VALUES
  (1, 'Les Deux Ponts',  3, 'Lyon'),
  (2, 'La Soierie',      5, 'Lyon'),
  (3, 'Auberge du Quai', 2, 'Lyon'),
  (4, 'La Traboule',     4, 'Lyon'),
  (5, 'Casa do Rio',     4, 'Porto');

EXECUTE best_in_city ('Lyon');
EXECUTE one_hotel (5);
