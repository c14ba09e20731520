ALTER TABLE shop.orders ADD coupon text;
