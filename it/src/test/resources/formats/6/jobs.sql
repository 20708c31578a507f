-- These jobs do their work while the files are compacted.
SET time_zone = '+02:00';
USE old;
CREATE TABLE by_jobs (n INT NOT NULL);
CREATE PIPE inbox PROPERTIES ('poll_interval' = '1') AS
  INSERT INTO by_jobs SELECT * FROM FILES('path' = 'file://LAKE/', 'format' = 'csv', 'schema' = 'n INT');
DELIMITER $$
CREATE EVENT yearly ON SCHEDULE EVERY '1-6' YEAR_MONTH ENDS '2999-01-01' COMMENT 'näme' DO BEGIN
  SET @n = 2;
  INSERT INTO by_jobs VALUES (@n);
END$$
DELIMITER ;
CREATE EVENT later ON SCHEDULE AT '2999-01-01' DO DELETE FROM by_jobs;
SET sql_dialect = 'doris';
CREATE JOB failed ON SCHEDULE AT CURRENT_TIMESTAMP DO INSERT INTO by_jobs VALUES (NULL);
