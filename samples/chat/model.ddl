-- A chat: rooms, an inbox in the order of the latest message, and unread counts.
CREATE KEYSPACE chat;

CREATE ENTITY person (KEY (person_id bigint), VALUE (name text));
CREATE ENTITY room (KEY (room_id bigint), VALUE (title text));
CREATE ENTITY membership (KEY (person_id bigint, room_id bigint), VALUE (read_until timestamp)) REFERENCES person, room;
CREATE ENTITY message (KEY (message_id uuid), VALUE (room_id bigint, sent_at timestamp, sender_id bigint, body text))
  REFERENCES room, person AS sender (sender_id)
  WITH ttl = 7776000;

EXPECT person (RECORDS 1000000, name BYTES 12);
EXPECT room (RECORDS 2000000, title BYTES 20);
EXPECT membership (RECORDS 10000000, room_id LARGEST 200, person_id LARGEST 300);
EXPECT message (RECORDS 200 PER SECOND, room_id LARGEST 200000, body BYTES 80);

CREATE QUERY history AS
  SELECT sent_at, sender.name, body FROM message WHERE room_id = ? ORDER BY sent_at DESC LIMIT 30;
CREATE QUERY inbox AS
  SELECT room_id, title, max(message.sent_at) AS latest FROM membership WHERE person_id = ? ORDER BY latest DESC LIMIT 20;
CREATE QUERY unread AS
  SELECT room_id, count(message.sent_at) FILTER (WHERE message.sent_at > read_until) AS unread FROM membership WHERE person_id = ?;
CREATE QUERY members AS SELECT person_id, name FROM membership WHERE room_id = ?;

CREATE QUERY send AS INSERT INTO message VALUES (?, ?, ?, ?, ?);
CREATE QUERY enter AS INSERT INTO membership VALUES (?, ?, ?);
CREATE QUERY mark_read AS UPDATE membership SET read_until = ? WHERE person_id = ? AND room_id = ?;

EXPECT history (CALLS 2000 PER SECOND);
EXPECT inbox (CALLS 1000 PER SECOND);
EXPECT unread (CALLS 1000 PER SECOND);
EXPECT members (CALLS 50 PER SECOND);
EXPECT send (CALLS 200 PER SECOND);
EXPECT enter (CALLS 2 PER SECOND);
EXPECT mark_read (CALLS 300 PER SECOND);
