-- A TimeUUID sorts by its time and never repeats, so two posts of one instant are both kept.
CREATE KEYSPACE feed;

CREATE COLUMN FAMILY timeline (
  KEY    (channel string, month(id)),   -- a row for each month, so that none grows for ever
  COLUMN (id TimeUUIDType DESC),        -- the newest first
  VALUE  (body string)
);

INSERT INTO timeline VALUES
  ('builds', 'd0d8c000-a838-11ee-8000-000000000001', 'first green build'),
  ('builds', 'd0d8c000-a838-11ee-8000-000000000002', 'and another, at the same instant'),
  ('builds', now(), 'written just now');

-- The buckets are read in order, and only as far as the limit needs.
SELECT body FROM timeline WHERE channel = 'builds' ORDER BY id DESC LIMIT 2;

-- A time bounds a TimeUUID.
SELECT body FROM timeline WHERE channel = 'builds' AND id >= '2024-01-01' AND id < '2024-02-01' ORDER BY id;
