USE old;
SELECT @@global.time_zone;
SELECT id, flag, tiny, small, medium, plain, big, utiny, usmall, umedium, uplain, ubig, large, money, exact, single, twice,
  fixed, short, words, HEX(bytes), HEX(lump), doc, day, moment, micro, stamp, span FROM types ORDER BY id;
SELECT id FROM types WHERE ubig > 9223372036854775807 AND short = 'Grüße 😀' AND micro > '2020-01-01' ORDER BY id;
SELECT * FROM events ORDER BY at;
SELECT * FROM recent;
SELECT * FROM latest ORDER BY id;
SELECT * FROM stock ORDER BY city, id;
SELECT * FROM totals ORDER BY id;
SELECT * FROM people;
SELECT * FROM regions PARTITION (north);
SELECT * FROM months;
SELECT * FROM slices;
SELECT * FROM tags;
SELECT table_name, partition_name FROM information_schema.partitions
  WHERE table_schema = 'old' AND table_name <> 'ahead' AND partition_name IS NOT NULL ORDER BY 1, 2;
SELECT * FROM information_schema.table_properties WHERE table_schema = 'old' ORDER BY 1, 2, 3;
SELECT partition_name, action FROM information_schema.partition_history WHERE table_name = 'events' ORDER BY 1, 2;
SHOW GRANTS FOR reader;
RECOVER TABLE gone;
RECOVER PARTITION p20200101 FROM events;
SELECT * FROM gone;
SELECT what FROM events PARTITION (p20200101);
SELECT * FROM slices TEMPORARY PARTITION (staged);
SHOW CREATE TABLE accounts;
SET foreign_key_checks = 0;
INSERT INTO accounts (email) VALUES ('ROOT@example.com'), ('new@example.com') ON DUPLICATE KEY UPDATE score = score + 1;
SELECT id, email, plan, since, flags + 0, HEX(code), note, score, seen > '2021-01-01' FROM accounts ORDER BY plan;
