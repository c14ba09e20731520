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

-- Designed: Each user is written here.
-- A write changes:
--   1 entry of user_by_nickname
--   about 40 entries of bid_by_item_id, one for each bid that refers to it
--   about 4 of the rows that item_totals_by_items sums up, one for each item that refers to it
--   about 5 entries of comment_by_to_id, one for each comment that refers to it
CREATE COLUMN FAMILY user (
  KEY (
    user_id bigint   -- tells one user from another
  ),
  VALUE (nickname text COLLATE unicode_ci)
);

-- Designed: Refuses two records with the same nickname. Serves login.
CREATE UNIQUE VIEW user_by_nickname FROM user (
  KEY (
    nickname   -- tested for equality in login
  )
);

-- Designed: Each item is written here.
-- A write changes 1 entry of item_totals_by_items.
CREATE COLUMN FAMILY item (
  KEY (
    item_id bigint   -- tells one item from another
  ),
  VALUE (seller_id bigint, title text)
);

-- Designed: Each bid is written here.
-- A write changes:
--   1 entry of bid_totals_by_item_id
--   1 entry of bid_by_item_id
CREATE COLUMN FAMILY bid (
  KEY (
    item_id bigint,  -- tells one bid from another
    amount decimal   -- tells one bid from another
  ),
  VALUE (bidder_id bigint)
);

-- Designed: Each comment is written here.
-- A write changes 1 entry of comment_by_to_id.
CREATE COLUMN FAMILY comment (
  KEY (
    comment_id timeuuid   -- tells one comment from another
  ),
  VALUE (from_id bigint, to_id bigint, body text)
);

-- Designed from (b13f75): CREATE QUERY login AS SELECT user_id FROM user WHERE nickname = ?
CREATE QUERY login AS
  SELECT user_id FROM user_by_nickname WHERE nickname = ?;

-- Designed: Serves item_page.
CREATE VIEW bid_totals_by_item_id (
  KEY (
    item_id   -- tested for equality in item_page
  )
) AS
  SELECT item_id, count(amount) AS bids, max(amount) AS highest
  FROM bid
  GROUP BY item_id;

-- An aggregate over an entity that refers to this one is taken for each result.
-- Designed: Served by lookups of totals that are kept. The runner-up, totals that it makes as it
-- reads, would add 17% of the bill.
-- Designed from (411f36): CREATE QUERY item_page AS
--     SELECT title, seller.nickname, count(bid.amount) AS bids, max(bid.amount) AS highest FROM item WHERE item_id = ?
CREATE QUERY item_page AS
  SELECT item.title, seller.nickname, coalesce(bid.bids, 0) AS bids, bid.highest
  FROM item
  JOIN user AS seller ON seller.user_id = item.seller_id
  LEFT JOIN bid_totals_by_item_id AS bid ON bid.item_id = item.item_id
  WHERE item.item_id = ?;

-- Designed: Serves best_bids. A row comes to 10 cells and 368 bytes.
CREATE VIEW bid_by_item_id (
  KEY (
    item_id   -- tested for equality in best_bids
  ),
  COLUMN (
    amount DESC   -- the order in best_bids
  )
) AS
  SELECT item_id, amount, nickname
  FROM bid
  JOIN user AS bidder ON bidder.user_id = bid.bidder_id;

-- Designed: Served by a view with all that it shows. The runner-up, one slice with lookups of
-- bidder, would add 18% of the bill.
-- Designed from (73df97): CREATE QUERY best_bids AS SELECT amount, bidder.nickname FROM bid WHERE item_id = ? ORDER BY amount DESC LIMIT 3
CREATE QUERY best_bids AS
  SELECT amount, nickname FROM bid_by_item_id WHERE item_id = ? ORDER BY amount DESC LIMIT 3;

-- Designed: Serves top_sellers. A row comes to 50,000 cells and 2,200,000 bytes.
CREATE VIEW item_totals_by_items (
  COLUMN (
    items DESC,  -- the order in top_sellers
    seller_id    -- tells one group from another
  )
) AS
  SELECT seller_id, count(*) AS items, nickname
  FROM item
  JOIN user AS seller ON seller.user_id = item.seller_id
  GROUP BY seller_id;

-- Designed from (46834d): CREATE QUERY top_sellers AS
--     SELECT seller.nickname, count(*) AS items FROM item GROUP BY seller_id ORDER BY items DESC LIMIT 10
CREATE QUERY top_sellers AS
  SELECT nickname, items FROM item_totals_by_items ORDER BY items DESC LIMIT 10;

-- Designed: Serves feedback. A row comes to 10 cells and 368 bytes.
CREATE VIEW comment_by_to_id (
  KEY (
    to_id   -- tested for equality in feedback
  ),
  COLUMN (
    comment_id DESC   -- the order in feedback
  )
) AS
  SELECT comment_id, to_id, nickname, body
  FROM comment
  JOIN user AS author ON author.user_id = comment.from_id;

-- Designed: Served by a view with all that it shows. The runner-up, one slice with lookups of
-- author, would add 23% of the bill.
-- Designed from (394815): CREATE QUERY feedback AS SELECT author.nickname, body FROM comment WHERE to_id = ? ORDER BY comment_id DESC LIMIT 20
CREATE QUERY feedback AS
  SELECT nickname, body FROM comment_by_to_id WHERE to_id = ? ORDER BY comment_id DESC LIMIT 20;

CREATE QUERY name_user AS INSERT INTO user VALUES (?, ?);
CREATE QUERY list_item AS INSERT INTO item VALUES (?, ?, ?);
-- Of two bids of one amount, the first stands.
CREATE QUERY place_bid AS INSERT INTO bid VALUES (?, ?, ?) IF NOT EXISTS;
CREATE QUERY retract_bid AS DELETE FROM bid WHERE item_id = ? AND amount = ?;
CREATE QUERY leave_comment AS INSERT INTO comment (comment_id, from_id, to_id, body) VALUES (now(), ?, ?, ?);
