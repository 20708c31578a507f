CREATE TABLE customers (id BIGINT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40) NOT NULL) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
CREATE TABLE orders (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  customer BIGINT NOT NULL,
  total DECIMAL(8, 2),
  CONSTRAINT of_customer FOREIGN KEY (customer) REFERENCES customers (id)
);
INSERT INTO customers (name) VALUES ('first; with a semicolon');
INSERT INTO orders (customer, total) VALUES (LAST_INSERT_ID(), 10);
