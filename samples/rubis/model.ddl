-- RUBiS, the auction site of the benchmark by Rice University. The counts, and the rates of its bidding mix, are those of
-- Michael Mior's NoSE. Every INSERT adds a new record.
CREATE KEYSPACE rubis;

CREATE ENTITY region   (KEY (region_id bigint), VALUE (region_name text));
CREATE ENTITY category (KEY (category_id bigint), VALUE (category_name text));
CREATE ENTITY user (
  KEY (user_id bigint),
  VALUE (firstname text, lastname text, nickname text, password text, email text, rating int, balance double, joined timestamp, region_id bigint)
) REFERENCES region;
CREATE ENTITY item (
  KEY (item_id bigint),
  VALUE (title text, description text, first_price double, stock int, reserve double, buy_price double, bids int, top_bid double,
    opens timestamp, closes timestamp, seller_id bigint, category_id bigint)
) REFERENCES category, user AS seller (seller_id);
CREATE ENTITY bid (KEY (bid_id bigint), VALUE (wanted int, amount double, bid_at timestamp, bidder_id bigint, item_id bigint))
  REFERENCES item, user AS bidder (bidder_id);
CREATE ENTITY purchase (KEY (purchase_id bigint), VALUE (taken int, bought_at timestamp, buyer_id bigint, item_id bigint))
  REFERENCES item, user AS buyer (buyer_id);
CREATE ENTITY comment (KEY (comment_id bigint), VALUE (score int, written_at timestamp, body text, author_id bigint, subject_id bigint, item_id bigint))
  REFERENCES item, user AS author (author_id), user AS subject (subject_id);

EXPECT region   (RECORDS 5, region_name BYTES 25);
EXPECT category (RECORDS 50, category_name BYTES 20);
EXPECT user     (RECORDS 2000, firstname BYTES 6, lastname BYTES 7, nickname BYTES 12, password BYTES 15, email BYTES 23, rating DISTINCT 50);
EXPECT item     (RECORDS 20000, title BYTES 19, description BYTES 197, stock DISTINCT 100, bids DISTINCT 100);
EXPECT bid      (RECORDS 200000, wanted DISTINCT 5);
EXPECT purchase (RECORDS 40000, taken DISTINCT 4);
EXPECT comment  (RECORDS 100000, score DISTINCT 10, body BYTES 130);

-- Browsing
CREATE QUERY log_in AS SELECT nickname, password FROM user WHERE user_id = ?;
CREATE QUERY all_regions AS SELECT region_id, region_name FROM region;
CREATE QUERY all_categories AS SELECT category_id, category_name FROM category;
CREATE QUERY in_category AS
  SELECT item_id, title, first_price, top_bid, bids, closes FROM item WHERE category_id = ? AND closes >= ? LIMIT 25;
CREATE QUERY in_region AS
  SELECT item_id, title, first_price, top_bid, bids, closes FROM item WHERE seller.region_id = ? AND category_id = ? AND closes >= ? LIMIT 25;
CREATE QUERY item_page AS
  SELECT item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes FROM item WHERE item_id = ?;
CREATE QUERY bids_on AS SELECT bid_id, wanted, amount, bid_at FROM bid WHERE item_id = ?;
CREATE QUERY title_of AS SELECT title FROM item WHERE item_id = ?;
CREATE QUERY history AS SELECT bidder_id, bidder.nickname, bid_id, item_id, wanted, amount, bid_at FROM bid WHERE item_id = ? ORDER BY bid_at;
CREATE QUERY user_page AS SELECT user_id, firstname, lastname, nickname, password, email, rating, balance, joined FROM user WHERE user_id = ?;
CREATE QUERY comments_on AS SELECT comment_id, score, written_at, body FROM comment WHERE subject_id = ?;

-- A user's own page
CREATE QUERY author_of AS SELECT author.nickname FROM comment WHERE comment_id = ?;
CREATE QUERY my_purchases AS
  SELECT purchase_id, taken, bought_at, item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes
  FROM purchase WHERE buyer_id = ? AND bought_at >= ?;
CREATE QUERY my_items AS
  SELECT item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes FROM item WHERE seller_id = ? AND closes >= ?;
CREATE QUERY my_bids AS
  SELECT item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes FROM bid WHERE bidder_id = ? AND closes >= ?;

-- Before a write
CREATE QUERY nickname_of AS SELECT nickname FROM user WHERE user_id = ?;
CREATE QUERY first_bids AS SELECT wanted, bid_at FROM bid WHERE item_id = ? ORDER BY amount LIMIT 2;
CREATE QUERY stock_of AS SELECT stock, bids, closes FROM item WHERE item_id = ?;
CREATE QUERY top_bid_of AS SELECT bids, top_bid FROM item WHERE item_id = ?;
CREATE QUERY rating_of AS SELECT rating FROM user WHERE user_id = ?;

CREATE QUERY new_user AS INSERT INTO user VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);
CREATE QUERY new_item AS INSERT INTO item VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);
CREATE QUERY new_bid AS INSERT INTO bid VALUES (?, ?, ?, ?, ?, ?);
CREATE QUERY new_purchase AS INSERT INTO purchase VALUES (?, ?, ?, ?, ?);
CREATE QUERY new_comment AS INSERT INTO comment VALUES (?, ?, ?, ?, ?, ?, ?);
CREATE QUERY outbid AS UPDATE item SET bids = ?, top_bid = ? WHERE item_id = ?;
CREATE QUERY take_stock AS UPDATE item SET stock = ?, bids = ?, closes = ? WHERE item_id = ?;
CREATE QUERY rerate AS UPDATE user SET rating = ? WHERE user_id = ?;

EXPECT log_in (CALLS 1351 PER SECOND);
EXPECT all_regions (CALLS 539 PER SECOND);
EXPECT all_categories (CALLS 765 PER SECOND);
EXPECT in_category (CALLS 1594 PER SECOND);
EXPECT in_region (CALLS 634 PER SECOND);
EXPECT item_page (CALLS 2119 PER SECOND);
EXPECT bids_on (CALLS 1417 PER SECOND);
EXPECT title_of (CALLS 154 PER SECOND);
EXPECT history (CALLS 154 PER SECOND);
EXPECT user_page (CALLS 465 PER SECOND);
EXPECT comments_on (CALLS 419 PER SECOND);
EXPECT author_of (CALLS 171 PER SECOND);
EXPECT my_purchases (CALLS 171 PER SECOND);
EXPECT my_items (CALLS 171 PER SECOND);
EXPECT my_bids (CALLS 171 PER SECOND);
EXPECT nickname_of (CALLS 116 PER SECOND);
EXPECT first_bids (CALLS 540 PER SECOND);
EXPECT stock_of (CALLS 110 PER SECOND);
EXPECT top_bid_of (CALLS 374 PER SECOND);
EXPECT rating_of (CALLS 45 PER SECOND);
EXPECT new_user (CALLS 107 PER SECOND);
EXPECT new_item (CALLS 53 PER SECOND);
EXPECT new_bid (CALLS 374 PER SECOND);
EXPECT new_purchase (CALLS 110 PER SECOND);
EXPECT new_comment (CALLS 45 PER SECOND);
EXPECT outbid (CALLS 374 PER SECOND);
EXPECT take_stock (CALLS 110 PER SECOND);
EXPECT rerate (CALLS 45 PER SECOND);
