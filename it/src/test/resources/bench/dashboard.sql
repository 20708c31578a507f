-- More queries of the events workload, one a line. Each runs on MySQL, DuckDB and ClickHouse, with the time of the newest row for ${NOW}.
SELECT COUNT(*), SUM(amount), AVG(latency_ms) FROM events WHERE ts >= TIMESTAMP '${NOW}' - INTERVAL 7 DAY
SELECT EXTRACT(HOUR FROM ts) AS h, COUNT(*), MAX(latency_ms) FROM events WHERE ts > TIMESTAMP '${NOW}' - INTERVAL 24 HOUR GROUP BY h ORDER BY h
SELECT country, COUNT(DISTINCT user_id) AS n FROM events WHERE kind = 'buy' AND ts >= TIMESTAMP '${NOW}' - INTERVAL 3 DAY GROUP BY country ORDER BY n DESC, country LIMIT 10
SELECT CAST(ts AS DATE) AS d, COUNT(*) FROM events GROUP BY d ORDER BY d
SELECT tenant_id, COUNT(*), AVG(latency_ms) FROM events WHERE kind IN ('search', 'cart') GROUP BY tenant_id HAVING AVG(latency_ms) > 1002 ORDER BY tenant_id
SELECT country, SUM(amount), RANK() OVER (ORDER BY SUM(amount) DESC) AS r FROM events WHERE ts >= TIMESTAMP '${NOW}' - INTERVAL 30 DAY GROUP BY country ORDER BY r, country
SELECT d, s, SUM(s) OVER (ORDER BY d) FROM (SELECT CAST(ts AS DATE) AS d, SUM(amount) AS s FROM events WHERE kind = 'buy' GROUP BY d) AS days ORDER BY d
SELECT tenant_id, COUNT(*) AS n FROM events GROUP BY tenant_id HAVING COUNT(*) * 100 > (SELECT COUNT(*) FROM events) ORDER BY n DESC, tenant_id
SELECT id, ts, tenant_id, amount FROM events WHERE kind = 'buy' ORDER BY amount DESC, id LIMIT 20
SELECT t.tier, COUNT(*), SUM(e.amount) FROM events AS e JOIN tenants AS t ON t.tenant_id = e.tenant_id WHERE e.ts >= TIMESTAMP '${NOW}' - INTERVAL 14 DAY GROUP BY t.tier ORDER BY t.tier
SELECT country, SUM(CASE WHEN kind = 'error' THEN 1 ELSE 0 END) / COUNT(*), MIN(latency_ms) FROM events WHERE tenant_id IN (SELECT tenant_id FROM tenants WHERE tier = 'gold') GROUP BY country ORDER BY country
SELECT id, ts, kind, url FROM events WHERE user_id BETWEEN 4240 AND 4249 ORDER BY id
