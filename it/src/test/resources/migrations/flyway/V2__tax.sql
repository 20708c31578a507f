ALTER TABLE orders ADD COLUMN gross DECIMAL(8, 2) AS (total * 1.2) STORED;
CREATE TEMPORARY TABLE large AS SELECT id FROM orders WHERE total >= 10;
UPDATE orders JOIN large USING (id) SET total = total + 10;
DROP TEMPORARY TABLE large;
