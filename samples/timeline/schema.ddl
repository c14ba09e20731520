-- Four kinds of fact are written. The store keeps the three views equal to their SELECTs.
CREATE KEYSPACE feed;

CREATE COLUMN FAMILY users   (KEY (name text), VALUE (shown text));
CREATE COLUMN FAMILY follows (KEY (follower text), COLUMN (followee text));
-- A TimeUUID sorts by its time and never repeats, so two posts of one instant are both kept.
CREATE COLUMN FAMILY posts   (KEY (post timeuuid), VALUE (author text, body text, tags set<text>));
CREATE COLUMN FAMILY seen    (KEY (reader text), COLUMN (post timeuuid));

-- A post is copied to each follower, the newest first.
CREATE VIEW timeline (KEY (follower), COLUMN (post DESC)) AS
  SELECT follower, post, author, body FROM follows JOIN posts ON author = followee;

-- A row for each tag and month, so that none grows for ever.
CREATE VIEW tagged (KEY (tag, month(post)), COLUMN (post DESC)) AS
  SELECT tag, post, author, body FROM posts, UNNEST(tags) AS tag;

CREATE VIEW unread (KEY (follower)) AS
  SELECT follower, count(*) AS waiting FROM timeline t
  WHERE NOT EXISTS (SELECT 1 FROM seen WHERE reader = t.follower AND seen.post = t.post)
  GROUP BY follower;

-- The author's name is looked up by the read, so a new name rewrites no timeline.
CREATE QUERY home AS
  SELECT post, shown, body FROM timeline JOIN users ON name = author WHERE follower = ? ORDER BY post DESC LIMIT 10;
CREATE QUERY about AS
  SELECT post, shown, body FROM tagged JOIN users ON name = author WHERE tag = ? ORDER BY post DESC LIMIT 10;
CREATE QUERY badge AS SELECT waiting FROM unread WHERE follower = ?;
