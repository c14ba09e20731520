-- The RUBiS sample with a view for each query, which copies all that the query shows. It is the design of commit 497d6e4.
CREATE KEYSPACE rubis;

CREATE COLUMN FAMILY region (
  COLUMN (region_id LongType),
  VALUE  (region_name UTF8Type)
);

CREATE COLUMN FAMILY category (
  COLUMN (category_id LongType),
  VALUE  (category_name UTF8Type)
);

CREATE COLUMN FAMILY user (
  KEY   (user_id LongType),
  VALUE (firstname UTF8Type, lastname UTF8Type, nickname UTF8Type, password UTF8Type, email UTF8Type, rating Int32Type, balance double, joined TimestampType, region_id LongType)
);

CREATE COLUMN FAMILY item (
  KEY   (item_id LongType),
  VALUE (title UTF8Type, description UTF8Type, first_price double, stock Int32Type, reserve double, buy_price double, bids Int32Type, top_bid double, opens TimestampType, closes TimestampType, seller_id LongType, category_id LongType)
);

CREATE COLUMN FAMILY bid (
  KEY   (bid_id LongType),
  VALUE (wanted Int32Type, amount double, bid_at TimestampType, bidder_id LongType, item_id LongType)
);

CREATE COLUMN FAMILY purchase (
  KEY   (purchase_id LongType),
  VALUE (taken Int32Type, bought_at TimestampType, buyer_id LongType, item_id LongType)
);

CREATE COLUMN FAMILY comment (
  KEY   (comment_id LongType),
  VALUE (score Int32Type, written_at TimestampType, body UTF8Type, author_id LongType, subject_id LongType, item_id LongType)
);

CREATE QUERY log_in AS
  SELECT nickname, password FROM user WHERE user_id = ?;

CREATE QUERY all_regions AS
  SELECT region_id, region_name FROM region;

CREATE QUERY all_categories AS
  SELECT category_id, category_name FROM category;

CREATE VIEW item_by_category_id FROM item (
  KEY    (category_id),
  COLUMN (closes, item_id),
  VALUE  (title, first_price, bids, top_bid)
);

CREATE QUERY in_category AS
  SELECT item_id, title, first_price, top_bid, bids, closes FROM item_by_category_id WHERE category_id = ? AND closes >= ? LIMIT 25;

CREATE VIEW item_by_region_id_category_id (
  KEY    (region_id, category_id),
  COLUMN (closes, item_id)
) AS
  SELECT item_id, region_id, category_id, closes, title, first_price, top_bid, bids
  FROM item
  JOIN user AS seller ON seller.user_id = item.seller_id;

CREATE QUERY in_region AS
  SELECT item_id, title, first_price, top_bid, bids, closes FROM item_by_region_id_category_id WHERE region_id = ? AND category_id = ? AND closes >= ? LIMIT 25;

CREATE QUERY item_page AS
  SELECT item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes FROM item WHERE item_id = ?;

CREATE VIEW bid_by_item_id FROM bid (
  KEY    (item_id),
  COLUMN (amount, bid_id),
  VALUE  (wanted, bid_at)
);

CREATE QUERY bids_on AS
  SELECT bid_id, wanted, amount, bid_at FROM bid_by_item_id WHERE item_id = ?;

CREATE QUERY title_of AS
  SELECT title FROM item WHERE item_id = ?;

CREATE VIEW bid_by_item_id_2 (
  KEY    (item_id),
  COLUMN (bid_at, bid_id)
) AS
  SELECT bid_id, item_id, bid_at, bidder_id, nickname, wanted, amount
  FROM bid
  JOIN user AS bidder ON bidder.user_id = bid.bidder_id;

CREATE QUERY history AS
  SELECT bidder_id, nickname, bid_id, item_id, wanted, amount, bid_at FROM bid_by_item_id_2 WHERE item_id = ? ORDER BY bid_at;

CREATE QUERY user_page AS
  SELECT user_id, firstname, lastname, nickname, password, email, rating, balance, joined FROM user WHERE user_id = ?;

CREATE VIEW comment_by_subject_id FROM comment (
  KEY    (subject_id),
  COLUMN (comment_id),
  VALUE  (score, written_at, body)
);

CREATE QUERY comments_on AS
  SELECT comment_id, score, written_at, body FROM comment_by_subject_id WHERE subject_id = ?;

CREATE QUERY author_of AS
  SELECT nickname FROM comment JOIN user AS author ON author.user_id = comment.author_id WHERE comment_id = ?;

CREATE VIEW purchase_by_buyer_id (
  KEY    (buyer_id),
  COLUMN (bought_at, purchase_id)
) AS
  SELECT purchase_id, buyer_id, bought_at, taken, item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes
  FROM purchase
  JOIN item USING (item_id);

CREATE QUERY my_purchases AS
  SELECT purchase_id, taken, bought_at, item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes FROM purchase_by_buyer_id WHERE buyer_id = ? AND bought_at >= ?;

CREATE VIEW item_by_seller_id FROM item (
  KEY    (seller_id),
  COLUMN (closes, item_id),
  VALUE  (title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens)
);

CREATE QUERY my_items AS
  SELECT item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes FROM item_by_seller_id WHERE seller_id = ? AND closes >= ?;

CREATE VIEW bid_by_bidder_id (
  KEY    (bidder_id),
  COLUMN (closes, bid_id)
) AS
  SELECT bid_id, bidder_id, closes, item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens
  FROM bid
  JOIN item USING (item_id);

CREATE QUERY my_bids AS
  SELECT item_id, title, description, first_price, stock, reserve, buy_price, bids, top_bid, opens, closes FROM bid_by_bidder_id WHERE bidder_id = ? AND closes >= ?;

CREATE QUERY nickname_of AS
  SELECT nickname FROM user WHERE user_id = ?;

CREATE QUERY first_bids AS
  SELECT wanted, bid_at FROM bid_by_item_id WHERE item_id = ? ORDER BY amount LIMIT 2;

CREATE QUERY stock_of AS
  SELECT stock, bids, closes FROM item WHERE item_id = ?;

CREATE QUERY top_bid_of AS
  SELECT bids, top_bid FROM item WHERE item_id = ?;

CREATE QUERY rating_of AS
  SELECT rating FROM user WHERE user_id = ?;
