SELECT id, total FROM orders WHERE customer = ? LIMIT 20;
SELECT total FROM orders WHERE coupon = ?;
UPDATE orders SET total = ? WHERE customer = ?;
