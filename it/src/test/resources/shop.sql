-- A schema for MySQL, as an application would have it. ImportIT copies it, by varve import and by mysqldump.
SET NAMES utf8mb4, time_zone = '+05:30', sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO';
CREATE DATABASE shop COLLATE utf8mb4_0900_ai_ci;
USE shop;

CREATE TABLE customers (
  id INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  email VARCHAR(80) NOT NULL,
  name VARCHAR(40) COLLATE utf8mb4_general_ci COMMENT 'it''s (a, b)',
  code CHAR(4) COLLATE utf8mb4_bin,
  legacy VARCHAR(9) CHARACTER SET utf8mb3,
  born YEAR,
  active BIT(1) NOT NULL DEFAULT b'1',
  UNIQUE KEY by_email (email)
) COMMENT 'who buys';
INSERT INTO customers VALUES (0, 'nobody@example.com', NULL, NULL, NULL, NULL, 0), (1, 'Ann@example.com', 'Änne', 'ab', 'Öl', 1984, 1),
  (2, 'bo@example.com', '杭州😀', 'AB', '', 0, 1), (70, 'gone@example.com', '', '', '', 2155, 0);
DELETE FROM customers WHERE id = 70;

CREATE TABLE orders (
  id BIGINT NOT NULL AUTO_INCREMENT,
  customer INT UNSIGNED NOT NULL,
  state ENUM('new', 'paid', 'it''s late', '1', '0') NOT NULL DEFAULT 'new',
  total DECIMAL(12, 2) NOT NULL,
  placed DATETIME(3) NOT NULL,
  changed TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  PRIMARY KEY (id),
  KEY by_state (state, placed DESC),
  CONSTRAINT buyer FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE,
  CONSTRAINT positive CHECK (total >= 0)
) ROW_FORMAT = DYNAMIC;
INSERT INTO orders VALUES (1, 1, 'paid', 19.90, '2031-01-01 10:00:00.125', '2021-03-14 07:30:00.000001'),
  (2, 1, 'it''s late', 0, '2031-01-01 23:59:59.999', '1970-01-01 05:30:01'), (3, 2, '1', 5, '2031-01-02', '2021-11-07 11:00:00'),
  (4, 0, '0', 7, '2031-02-03', '2021-11-07 12:00:00'), (9, 2, 'new', 1, '2031-02-03', '2022-01-01');

CREATE TABLE `odd ``values`` {x}` (
  n INT, flag TINYINT(1), big BIGINT UNSIGNED, exact DECIMAL(38, 10), single FLOAT, wide DOUBLE, bits BIT(64), span TIME(6), day DATE,
  tiny TINYTEXT, `long, "text"` LONGTEXT, fixed BINARY(3), raw VARBINARY(20), lob MEDIUMBLOB, doc JSON
);
INSERT INTO `odd ``values`` {x}` VALUES
  (1, 7, 18446744073709551615, -1234567890123456789012345678.0123456789, 1.5, 1.7976931348623157e308, 0xFFFFFFFFFFFFFFFF, '-838:59:59',
   '1000-01-01', '\\N', 'a\tb\nc\r\n\\ '' " \0 \Z', 'a', x'efbbbf00ff275c0a09', REPEAT(x'00ff', 70000), '{"a": ["é\\n", 1.5, null]}'),
  (2, 0, 0, 0, -0.25, 0.1, 0x3132, '-00:00:00.000001', '9999-12-31', '', 'NULL', '', '', '', '"text"'),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

CREATE TABLE stock (shelf VARCHAR(9) NOT NULL, item VARBINARY(4) NOT NULL, seen DATE NOT NULL, n INT, PRIMARY KEY (shelf, item DESC, seen));
INSERT INTO stock VALUES ('a', x'00', '2031-01-01', 1), ('B', x'ff', '2031-01-01', 2), ('B', x'27', '2031-01-02', 3),
  ('b', x'27', '2031-01-01', 4), ('Ç', '', '2031-01-01', 5), ('d''e', x'5c', '2031-01-01', 6), ('', x'01', '2031-01-01', 7);

CREATE TABLE unused (id INT PRIMARY KEY);

CREATE VIEW spent AS SELECT c.email, SUM(o.total) AS total FROM customers c JOIN orders o ON o.customer = c.id GROUP BY c.email;
CREATE VIEW best (who) AS SELECT email FROM spent WHERE total > 6;
