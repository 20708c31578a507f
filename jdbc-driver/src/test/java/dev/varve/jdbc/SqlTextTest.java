package dev.varve.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            /* DROP */ select 1                            | QUERY
            (SELECT 1) UNION (SELECT 2);                   | QUERY
            SELECT '; DROP TABLE t', 'it\\'s; @a := 1'     | QUERY
            WITH u AS (SELECT 1) SELECT * FROM u           | QUERY
            WITH u AS (SELECT 1) DELETE FROM t             | WRITE
            /*!40000 INSERT INTO t VALUES (1) */           | WRITE
            LOAD DATA LOCAL INFILE 'f' INTO TABLE t        | LOCAL_LOAD
            LOAD DATA INFILE 'f' INTO TABLE t              | OTHER
            SELECT 1 INTO @a                               | SETTING
            SELECT @a := 1                                 | SETTING
            SET @@session.time_zone = 'UTC', @global = 1   | SETTING
            SET @a = 1, GLOBAL max_connections = 5         | OTHER
            SET @@GLOBAL.max_connections = 5               | OTHER
            SET GLOBAL TRANSACTION READ ONLY               | OTHER
            SET PASSWORD = 'x'                             | OTHER
            CREATE TABLE t AS SELECT 1                     | OTHER
            TRUNCATE t                                     | OTHER
            EXECUTE s                                      | OTHER
            COMMIT                                         | OTHER
            INSERT INTO t VALUES (1); INSERT INTO t VALUES (2) | OTHER
            SELECT 1--1; DROP TABLE t                      | OTHER
            SELECT 1 -- ; DROP TABLE t                     | QUERY
            SELECT 'never closed \\                        | QUERY
            """)
    void knowsWhatMayBeSentTwice(String sql, SqlText.Kind kind) {
        assertThat(SqlText.of(sql, true).kind()).isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            insert t value(?);                                              | t       | true
            INSERT INTO `a b`.label (value, `x``?`) /* ? */ VALUES (?, ?)   | `a b`.label | true
            INSERT INTO t PARTITION (p1, p2) WITH LABEL l (a) VALUES (?)    | t       | true
            INSERT INTO t VALUES (?, NOW(), '?)')                           | t       | false
            INSERT INTO t VALUES (? + 1)                                    | t       | false
            INSERT IGNORE t VALUES (?)                                      | t       | false
            REPLACE INTO t VALUES (?)                                       | t       | false
            INSERT t VALUES (?) ON DUPLICATE KEY UPDATE a = VALUES(a)       | t       | false
            """)
    void findsAnInsertOfOneRow(String sql, String table, boolean plain) {
        InsertText insert = InsertText.of(SqlText.of(sql, true)).orElseThrow();
        assertThat(insert.table()).isEqualTo(table);
        assertThat(insert.isPlain()).isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE t VALUES (?)",
                "INSERT INTO t VALUES (?), (?)",
                "INSERT INTO t VALUES (?) ON DUPLICATE KEY UPDATE a = ?",
                "INSERT INTO t SELECT ?",
                "INSERT INTO t SET a = ?",
                "INSERT INTO t VALUES (?); DELETE FROM t",
                "INSERT INTO t VALUES (?) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id)"
            })
    void leavesOtherInsertsAlone(String sql) {
        assertThat(InsertText.of(SqlText.of(sql, true))).isEmpty();
    }
}
