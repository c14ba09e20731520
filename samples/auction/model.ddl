-- What an auction site knows and asks. 'colonnade design' turns it into schema.ddl.
CREATE KEYSPACE auction;

CREATE ENTITY user (KEY (user_id bigint), VALUE (nickname text COLLATE unicode_ci));
CREATE ENTITY item (KEY (item_id bigint), VALUE (seller_id bigint, title text))
  REFERENCES user AS seller (seller_id);
CREATE ENTITY bid (KEY (item_id bigint, amount decimal), VALUE (bidder_id bigint))
  REFERENCES item, user AS bidder (bidder_id);
CREATE ENTITY comment (KEY (comment_id timeuuid), VALUE (from_id bigint, to_id bigint, body text))
  REFERENCES user AS author (from_id);

EXPECT user (RECORDS 50000) UNIQUE (nickname);
EXPECT item (RECORDS 200000);
EXPECT bid (RECORDS 2000000);
EXPECT comment (RECORDS 250000, to_id DISTINCT 50000);

CREATE QUERY login AS SELECT user_id FROM user WHERE nickname = ?;

-- An aggregate over an entity that refers to this one is taken for each result.
CREATE QUERY item_page AS
  SELECT title, seller.nickname, count(bid.amount) AS bids, max(bid.amount) AS highest FROM item WHERE item_id = ?;

CREATE QUERY best_bids AS SELECT amount, bidder.nickname FROM bid WHERE item_id = ? ORDER BY amount DESC LIMIT 3;

CREATE QUERY top_sellers AS
  SELECT seller.nickname, count(*) AS items FROM item GROUP BY seller_id ORDER BY items DESC LIMIT 10;

CREATE QUERY feedback AS SELECT author.nickname, body FROM comment WHERE to_id = ? ORDER BY comment_id DESC LIMIT 20;

CREATE QUERY name_user AS INSERT INTO user VALUES (?, ?);
CREATE QUERY list_item AS INSERT INTO item VALUES (?, ?, ?);
-- Of two bids of one amount, the first stands.
CREATE QUERY place_bid AS INSERT INTO bid VALUES (?, ?, ?) IF NOT EXISTS;
CREATE QUERY retract_bid AS DELETE FROM bid WHERE item_id = ? AND amount = ?;
CREATE QUERY leave_comment AS INSERT INTO comment (comment_id, from_id, to_id, body) VALUES (now(), ?, ?, ?);
