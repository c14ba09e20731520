-- Run after schema.ddl. Nothing here writes to a view.
INSERT INTO users VALUES ('ida', 'Ida'), ('max', 'Max'), ('noor', 'Noor');
INSERT INTO follows VALUES ('ida', 'max');
INSERT INTO posts VALUES
  ('d0d8c000-a838-11ee-8000-000000000001', 'max', 'first green build', ['builds']),
  ('d0d8c000-a838-11ee-8000-000000000002', 'noor', 'a release, at the same instant', ['builds', 'news']),
  (now(), 'max', 'written just now', []);

-- To follow someone brings their earlier posts too.
INSERT INTO follows VALUES ('ida', 'noor');
SELECT author, body FROM timeline WHERE follower = 'ida';

-- Of those three, Ida reads one.
INSERT INTO seen VALUES ('ida', 'd0d8c000-a838-11ee-8000-000000000001');
EXECUTE badge ('ida');

-- A time bounds a TimeUUID.
SELECT body FROM tagged WHERE tag = 'builds' AND post >= '2024-01-01' AND post < '2024-02-01' ORDER BY post;
