CREATE OR REPLACE VIEW revenue AS SELECT SUM(gross) AS gross FROM orders;
