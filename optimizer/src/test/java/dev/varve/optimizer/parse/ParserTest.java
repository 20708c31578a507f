package dev.varve.optimizer.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Statement;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
    private static Statement parse(String sql) {
        return new Parser(sql, false).next();
    }

    private static Expression literal(Value value) {
        return new Expression.Literal(value);
    }

    @Test
    void literalCellsBecomeValues() {
        Insert insert = (Insert)
                parse(
                        "INSERT INTO d.t PARTITION (p) WITH LABEL l (a, user) VALUES (-9223372036854775808, 'a\\n''b' \"c\"), (-1.50, 1e3), (NULL, DEFAULT), (TRUE, _binary'x')");

        assertThat(insert)
                .isEqualTo(new Insert(
                        new TableName("d", "t"),
                        false,
                        new Insert.Named(new PartitionNames(List.of("p"), false)),
                        "l",
                        List.of("a", "user"),
                        new Insert.Rows(List.of(
                                List.of(literal(Value.of(Long.MIN_VALUE)), literal(Value.of("a\n'bc"))),
                                List.of(
                                        literal(new Value.Decimal(new BigDecimal("-1.50"))),
                                        literal(new Value.Real(1000))),
                                List.of(literal(Value.NULL), new Expression.Default()),
                                List.of(literal(Value.of(1)), literal(new Value.Bytes(ByteString.wrap(new byte[] {'x'
                                })))))),
                        new Insert.Fail(),
                        null));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            date_trunc('day', ts) => AutoRange[spelling=STARROCKS, unit=DAY, count=1, sliced=false]
            RANGE (date_trunc(ts, 'MONTH')) () => AutoRange[spelling=DORIS, unit=MONTH, count=1, sliced=false]
            time_slice(ts, INTERVAL 7 day, FLOOR) => AutoRange[spelling=STARROCKS, unit=DAY, count=7, sliced=true]
            (ts) => AutoList[spelling=STARROCKS]
            ts => AutoList[spelling=STARROCKS]
            LIST (ts) (PARTITION p VALUES IN ('2024-01-01', NULL)) => ManualList[]
            RANGE COLUMNS (ts) (PARTITION p VALUES [('2024-01-01'), (MAXVALUE))) => ManualRange[]
            RANGE (ts) (START ('2024-01-01') END ('2024-02-01') EVERY (INTERVAL 1 DAY)) => ManualRange[]
            """)
    void readsEachSpellingOfPartitioning(String clause, String partitioning) {
        CreateTable table =
                (CreateTable) parse("CREATE TABLE t (ts DATETIME(3) NOT NULL) DUPLICATE KEY (ts) PARTITION BY " + clause
                        + " DISTRIBUTED BY HASH (ts) BUCKETS 4 PROPERTIES (\"a\" = \"b\")");

        assertThat(table.partitionBy().partitioning()).hasToString(partitioning);
        assertThat(table.partitionBy().operands())
                .extracting(CreateTable.Operand::column)
                .containsExactly("ts");
        assertThat(table.distributedBy()).isEqualTo(new CreateTable.DistributedBy(List.of("ts"), 4, false));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            a || b && c => a OR (b AND c)
            NOT a = b => NOT (a = b)
            ! a = b => (NOT a) = b
            a = b IS NULL => (a = b) IS NULL
            a + b * c ^ d => a + (b * (c ^ d))
            a BETWEEN b AND c AND d => (a BETWEEN b AND c) AND d
            5--2 => 5 - (-2)
            1 /*! + 2 */ /*!99999 + 3 */ /* + 4 */ # + 5 => 1 + 2
            t.order + 7d => `t`.`order` + `7d`
            j->>'$.a' => JSON_UNQUOTE(j->"$.a")
            0b1000001 => x'41'
            """)
    void followsMySqlsLexingAndPrecedence(String written, String meant) {
        assertThat(Parser.expression(written)).isEqualTo(Parser.expression(meant));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT user, date, value, year, count, offset, end, first FROM t current WHERE last > 1 ORDER BY 1 DESC, -a LIMIT 1, 2",
                "WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT c.*, SUM(n) OVER (w ROWS 1 PRECEDING) FROM c WINDOW w AS (PARTITION BY a, 'b')",
                "((SELECT 1) UNION (SELECT ((SELECT 1) + 1))) ORDER BY 1",
                "SELECT * FROM ((SELECT 1) a JOIN b USING (x)), c PARTITION (p) d LEFT JOIN e ON 1 STRAIGHT_JOIN f GROUP BY a WITH ROLLUP"
            })
    void keepsTheTextOfAQuery(String sql) {
        assertThat(((ParsedQuery) ((Statement.Select) parse(" " + sql + ";")).query()).text())
                .isEqualTo(sql);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            § § => 1065 => empty
            select $$ => 1064 => near '$$' at line 1
            SELECT order FROM t => 1064 => near 'order FROM t'
            SELECT 'open => 1064 => near ''open'
            SELECT 1; SELECT 2 => 1064 => near 'SELECT 2'
            SELECT 1 LIMIT -1 => 1064 => near '-1'
            SELECT * FROM (SELECT 1) => 1248 => alias
            UPDATE IGNORE t SET a = 1 => 1235 => UPDATE IGNORE
            ALTER MATERIALIZED VIEW v SWAP WITH w => 1235 => SWAP
            CREATE TABLE t (a INT INVISIBLE) => 1235 => INVISIBLE
            CREATE TABLE t (a INT) ENCRYPTION = "Y" => 1235 => ENCRYPTION
            CREATE UNIQUE INDEX IF NOT EXISTS i ON t (a) => 1235 => IF NOT EXISTS
            CREATE TABLE t (a INT) PARTITION BY HASH (a) SUBPARTITION BY KEY (a) => 1235 => SUBPARTITION
            INSERT OVERWRITE t VALUES (1) ON DUPLICATE KEY UPDATE a = 1 => 1235 => ON DUPLICATE KEY
            """)
    void refusesWithMySqlsNumber(String sql, int number, String message) {
        assertThatThrownBy(() -> parse(sql))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        VarveException.class,
                        error -> assertThat(error.code().number()).isEqualTo(number));
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "- ", "NOT ", "f(", "(SELECT ", "* FROM (SELECT "})
    void refusesDeepNesting(String level) {
        assertThatThrownBy(() -> parse("SELECT " + level.repeat(100_000))).hasMessageContaining("nesting");
    }

    @Test
    void anErrorWaitsForTheStatementsBeforeIt() {
        Parser statements = new Parser("SET GLOBAL a = ON, @b := 1;\nSELECT 'open", true);

        assertThat(statements.next())
                .isEqualTo(new SessionStatement.SetVariables(List.of(
                        new SessionStatement.SystemVariable("a", true, literal(Value.of("ON"))),
                        new SessionStatement.UserVariable("b", literal(Value.of(1))))));
        assertThatThrownBy(statements::next).hasMessageContaining("line 2");
    }
}
