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

-- Designed: Each account is written here.
-- A write changes 1 entry of account_by_account_id.
CREATE COLUMN FAMILY account (
  KEY (
    account_id bigint   -- tells one account from another
  ),
  VALUE (handle text, bio text)
);

-- Designed: Each follow is written here. Serves home. A row comes to 5,000 cells and 80,008 bytes.
-- A write changes 2 entries of account_by_account_id.
CREATE COLUMN FAMILY follow (
  KEY (
    follower bigint   -- tested for equality in home
  ),
  COLUMN (
    followee bigint   -- tells one follow from another
  )
);

-- Designed: Each post is written here. Serves home, by_author. A row comes to 52 cells and 6,872
-- bytes.
-- A write changes about 2 entries of post_by_tag, one for each element of tags.
CREATE COLUMN FAMILY post (
  KEY (
    author bigint   -- tested for equality in home, by_author
  ),
  COLUMN (
    posted_at timestamp DESC   -- the order in home, by_author
  ),
  VALUE (body text, tags set<text>)
) WITH ttl = 2592000;

-- Designed: Served by a merge on read. The runner-up, a fan-out on write, would save 490,909 units
-- a second, 37% of the bill, but check would warn of it.
CREATE QUERY home AS
  SELECT author, posted_at, body FROM follow JOIN post ON author = followee WHERE follower = ? ORDER BY posted_at DESC LIMIT 20;
CREATE QUERY by_author AS SELECT posted_at, body FROM post WHERE author = ? ORDER BY posted_at DESC LIMIT 20;

-- Designed: Serves by_tag. A row comes to 5,184 cells and 850,196 bytes.
CREATE VIEW post_by_tag (
  KEY (
    tag   -- tested for equality in by_tag
  ),
  COLUMN (
    posted_at DESC,  -- the order in by_tag
    author           -- tells one post from another
  )
) AS
  SELECT author, posted_at, tag, body
  FROM post, UNNEST(tags) AS tag;

-- Designed: Served by a fan-out on write. The runner-up, a fan-out on write with lookups of post,
-- would add 5,400 units a second, under 1% of the bill.
-- Designed from (902cf3): CREATE QUERY by_tag AS
--     SELECT author, posted_at, body FROM post, UNNEST(tags) AS tag WHERE tag = ? ORDER BY posted_at DESC LIMIT 20
CREATE QUERY by_tag AS
  SELECT author, posted_at, body FROM post_by_tag WHERE tag = ? ORDER BY posted_at DESC LIMIT 20;

-- Designed: Serves profile.
CREATE VIEW account_by_account_id (
  KEY (
    account_id   -- tested for equality in profile
  )
) AS
  SELECT account_id, handle, bio, (SELECT count(follow.follower) FROM follow WHERE follow.followee = account.account_id) AS followers, (SELECT count(follow.followee) FROM follow WHERE follow.follower = account.account_id) AS followed
  FROM account;

-- Designed: Served by a view with all that it shows. The runner-up, a narrow view with lookups of
-- account, would add 6,100 units a second, under 1% of the bill.
-- Designed from (a3f48e): CREATE QUERY profile AS
--     SELECT handle, bio, count(follow.follower) AS followers, count(follow.followee) AS followed FROM account WHERE account_id = ?
CREATE QUERY profile AS
  SELECT handle, bio, followers, followed FROM account_by_account_id WHERE account_id = ?;

CREATE QUERY publish AS INSERT INTO post VALUES (?, ?, ?, ?);
CREATE QUERY subscribe AS INSERT INTO follow VALUES (?, ?);

EXPECT home (CALLS 10000 PER SECOND);
EXPECT by_author (CALLS 500 PER SECOND);
EXPECT by_tag (CALLS 200 PER SECOND);
EXPECT profile (CALLS 1000 PER SECOND);
EXPECT publish (CALLS 100 PER SECOND);
EXPECT subscribe (CALLS 20 PER SECOND);
