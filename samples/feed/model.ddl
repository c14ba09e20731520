-- A feed, in which one account has five million followers. Take LARGEST away, and the design fans each post out as it is written.
CREATE KEYSPACE feed;

CREATE ENTITY account (KEY (account_id bigint), VALUE (handle text, bio text));
CREATE ENTITY follow (KEY (follower bigint, followee bigint))
  REFERENCES account AS fan (follower), account AS idol (followee);
CREATE ENTITY post (KEY (author bigint, posted_at timestamp), VALUE (body text, tags set<text>))
  REFERENCES account (author)
  WITH ttl = 2592000;

EXPECT account (RECORDS 10000000, handle BYTES 12, bio BYTES 100);
EXPECT follow (RECORDS 1000000000, follower LARGEST 5000, followee LARGEST 5000000);
EXPECT post (RECORDS 100 PER SECOND, body BYTES 140, tags ELEMENTS 2, tags DISTINCT 100000);

CREATE QUERY home AS
  SELECT author, posted_at, body FROM follow JOIN post ON author = followee WHERE follower = ? ORDER BY posted_at DESC LIMIT 20;
CREATE QUERY by_author AS SELECT posted_at, body FROM post WHERE author = ? ORDER BY posted_at DESC LIMIT 20;
CREATE QUERY by_tag AS
  SELECT author, posted_at, body FROM post, UNNEST(tags) AS tag WHERE tag = ? ORDER BY posted_at DESC LIMIT 20;
CREATE QUERY profile AS
  SELECT handle, bio, count(follow.follower) AS followers, count(follow.followee) AS followed FROM account WHERE account_id = ?;

CREATE QUERY publish AS INSERT INTO post VALUES (?, ?, ?, ?);
CREATE QUERY subscribe AS INSERT INTO follow VALUES (?, ?);

EXPECT home (CALLS 10000 PER SECOND);
EXPECT by_author (CALLS 500 PER SECOND);
EXPECT by_tag (CALLS 200 PER SECOND);
EXPECT profile (CALLS 1000 PER SECOND);
EXPECT publish (CALLS 100 PER SECOND);
EXPECT subscribe (CALLS 20 PER SECOND);
