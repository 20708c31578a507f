-- These rows are left until compaction has put them in Parquet files.
SET GLOBAL time_zone = '+02:00';
SET time_zone = '+02:00';
CREATE DATABASE old;
USE old;
CREATE TABLE types (
  id INT NOT NULL COMMENT 'näme', flag BOOLEAN DEFAULT "true", tiny TINYINT, small SMALLINT, medium MEDIUMINT, plain INT, big BIGINT,
  utiny TINYINT UNSIGNED, usmall SMALLINT UNSIGNED, umedium MEDIUMINT UNSIGNED, uplain INT UNSIGNED, ubig BIGINT UNSIGNED,
  large LARGEINT, money DECIMAL(9, 2), exact DECIMAL(38, 10), single FLOAT, twice DOUBLE,
  fixed CHAR(3), short VARCHAR(10), words TEXT, bytes VARBINARY(4), lump BLOB, doc JSON,
  day DATE, moment DATETIME, micro DATETIME(6), stamp TIMESTAMP(3) NULL, span TIME(6)
) DUPLICATE KEY (id) COMMENT 'every type' PROPERTIES ("compression" = "ZSTD");
INSERT INTO types VALUES
  (1, FALSE, -128, -32768, -8388608, -2147483648, -9223372036854775808, 0, 0, 0, 0, 0, -170141183460469231731687303715884105727,
   -9999999.99, -9999999999999999999999999999.9999999999, -1.5, -1.7976931348623157e308, '', '', '', x'', x'', '[]',
   '1000-01-01', '1000-01-01 00:00:00', '1000-01-01 00:00:00.000001', '1970-01-02 00:00:00.001', '-838:59:59'),
  (2, TRUE, 127, 32767, 8388607, 2147483647, 9223372036854775807, 255, 65535, 16777215, 4294967295, 18446744073709551615,
   170141183460469231731687303715884105727, 9999999.99, 9999999999999999999999999999.9999999999, 0.25, 0.1, 'abc', 'Grüße 😀', 'it''s',
   x'00ff', x'deadbeef', '{"a": [1, null, "é"]}',
   '9999-12-31', '9999-12-31 23:59:59', '2020-02-29 12:34:56.789012', '2020-02-29 12:34:56.789', '12:34:56.789012');
INSERT INTO types (id, flag) VALUES (3, NULL);

CREATE TABLE events (at DATETIME NOT NULL, kind VARCHAR(10), unused INT, n INT) PARTITION BY date_trunc('day', at)
  PROPERTIES ("partition_live_number" = "30");
INSERT INTO events WITH LABEL first_load VALUES
  ('2020-01-01 10:00:00', 'dropped', 0, 1), ('2020-01-02 10:00:00', 'kept', 0, 2), ('2020-01-02 11:00:00', 'deleted', 0, 3);
CREATE TABLE latest (id INT, version INT, state VARCHAR(10)) UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 2
  PROPERTIES ("function_column.sequence_col" = "version", "compression" = "SNAPPY");
INSERT INTO latest VALUES (1, 5, 'wins'), (2, 1, 'loses'), (NULL, 1, 'null key');
CREATE TABLE stock (city VARCHAR(10) NOT NULL, id INT NOT NULL, a INT, b INT) PRIMARY KEY (city, id) PARTITION BY (city);
INSERT INTO stock VALUES ('Oslo', 1, 10, 20), ('Oslo', 2, 30, 40), ('Köln', 1, 50, 60);
CREATE TABLE totals (id INT NOT NULL, total BIGINT SUM, least INT MIN, most INT MAX, last INT REPLACE, known INT REPLACE_IF_NOT_NULL)
  AGGREGATE KEY (id) PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN MAXVALUE)
  PROPERTIES ("compression" = "ZLIB");
INSERT INTO totals VALUES (1, 10, 5, 5, 1, 1), (20, 1, 1, 1, 1, 1);
CREATE TABLE people (id INT, name VARCHAR(10) NOT NULL DEFAULT 'nobody', PRIMARY KEY (id));
INSERT INTO people VALUES (1, 'first');
CREATE TABLE regions (code CHAR(2), n INT) PARTITION BY LIST (code) (PARTITION north VALUES IN ('NO', 'SE'), PARTITION rest VALUES IN ('DE'))
  PROPERTIES ("compression" = "NO_COMPRESSION");
INSERT INTO regions VALUES ('SE', 1);
CREATE TABLE months (day DATE NOT NULL, n INT) AUTO PARTITION BY RANGE (date_trunc(day, 'month')) ()
  PROPERTIES ("partition.retention_count" = "12");
INSERT INTO months VALUES ('2020-03-15', 1);
CREATE TABLE slices (at DATETIME NOT NULL) PARTITION BY time_slice(at, INTERVAL 6 HOUR) PROPERTIES ("partition_ttl" = "500 YEAR");
CREATE TABLE tags (tag VARCHAR(10) NOT NULL) AUTO PARTITION BY LIST (tag) () PROPERTIES ("partition_retention_condition" = "tag <> 'old'");
CREATE TABLE ahead (day DATE NOT NULL) PARTITION BY RANGE (day) ()
  PROPERTIES ("dynamic_partition.time_unit" = "YEAR", "dynamic_partition.end" = "1");
CREATE TABLE gone (n INT);
INSERT INTO gone VALUES (42);
CREATE USER reader IDENTIFIED BY 'fixture';
GRANT SELECT ON old.people TO reader;
CREATE TABLE accounts (
  id BIGINT AUTO_INCREMENT PRIMARY KEY, email VARCHAR(30) UNIQUE, plan ENUM('team', 'free'), since YEAR, flags BIT(9), code BINARY(2),
  note TINYTEXT, score INT CHECK (score > 0), seen DATETIME ON UPDATE CURRENT_TIMESTAMP, FOREIGN KEY (score) REFERENCES people (id) ON DELETE CASCADE
) AUTO_INCREMENT = 40 COLLATE utf8mb4_0900_ai_ci;
INSERT INTO accounts VALUES (NULL, 'Root@example.com', 'free', 2020, 257, 'a', 'first', 1, '2020-01-01');
CREATE TABLE feed (id INT NOT NULL, version INT, note VARCHAR(10)) PRIMARY KEY (id);
INSERT INTO feed WITH RECURSIVE ids (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM ids WHERE n < 100) SELECT n, 5, 'first' FROM ids;
CREATE TABLE hidden (id INT, note VARCHAR(10)) UNIQUE KEY (id) PROPERTIES ("function_column.sequence_type" = "bigint");
INSERT INTO hidden (id, note, __DORIS_SEQUENCE_COL__) VALUES (1, 'kept', 5), (2, 'deleted', 5);
CREATE TABLE old.visits (page INT, users BITMAP BITMAP_UNION, about HLL HLL_UNION, waits PERCENTILE PERCENTILE_UNION,
  tags ARRAY<TEXT> REPLACE, counts MAP<TEXT, ARRAY<INT>> REPLACE, last STRUCT<n INT, name TEXT> REPLACE) AGGREGATE KEY (page);
INSERT INTO old.visits SELECT n, TO_BITMAP(n), HLL_HASH(n), PERCENTILE_HASH(n), ['a', 'b'], MAP{'a': [n]}, ROW(n, 'x')
  FROM TABLE(generate_series(1, 3000)) AS g (n);
CREATE TABLE old.computed (id INT(4) ZEROFILL, tags SET('b', 'a'), weight FLOAT(7, 2), twice INT AS (id * 2) STORED, label TEXT AS (CONCAT('n', tags)), due DATE DEFAULT (DATE '2031-01-31' + INTERVAL 1 MONTH));
INSERT INTO old.computed (id, tags, weight) VALUES (7, 'a,b', 1.256);
CREATE TABLE old.taps (at DATETIME NOT NULL, n INT) PARTITION BY date_trunc('day', at);
INSERT INTO old.taps VALUES ('2020-01-01 10:00:00', 1), ('2020-01-01 11:00:00', 2), ('2020-01-02 10:00:00', 4);
CREATE MATERIALIZED VIEW old.kept PROPERTIES ('keep_expired' = 'true') AS SELECT DATE(at) AS day, SUM(n) AS total, AVG(n) AS mean, COUNT(DISTINCT n) AS kinds FROM taps GROUP BY day;
CREATE MATERIALIZED VIEW old.manual REFRESH MANUAL AS SELECT SUM(n) AS total FROM taps;
ALTER TABLE old.taps SET ('partition_ttl' = '1 YEAR');
ADMIN SET FRONTEND CONFIG ('dynamic_partition_check_interval_seconds' = '1');
CREATE ROLE reporting, loading;
GRANT SELECT ON old.* TO reporting;
CREATE USER board DEFAULT ROLE reporting;
GRANT loading TO board WITH ADMIN OPTION;
