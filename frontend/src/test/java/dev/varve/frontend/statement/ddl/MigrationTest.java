package dev.varve.frontend.statement.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What scripts for Doris and StarRocks hold. The answers follow those systems' manuals. */
class MigrationTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = new TestServer(folder, 1);
        server.run("""
   CREATE TABLE v (d DATE, t DATETIME, j TEXT, bad TEXT, f TEXT, n BIGINT);
   INSERT INTO v VALUES ('2024-01-31', '2024-03-31 10:20:30',
     '{"s": "x y", "n": 7, "q": "8", "r": 1.5, "b": true, "z": null, "a-b": [{"k": 1}, {"k": 2}]}', '{no', 'yyyyMMdd', 300)""");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
  date_format(t, 'yyyyMMdd'), date_format(d, 'yyyy-MM-dd HH:mm:ss'), date_format(d, 'total') => 20240331 2024-01-31 00:00:00 total
  from_unixtime(86400, 'yyyy-MM-dd'), unix_timestamp('19700102', 'yyyyMMdd'), unix_timestamp('02/01/1970', '%d/%m/%Y') => 1970-01-02 86400 86400
  str_to_date('2024-02-03', 'yyyy-MM-dd') = DATE '2024-02-03', str2date('20240203', f) => 1 2024-02-03
  date_add(d, -1), days_sub(d, 31), months_add(d, 1), add_months(d, -2), quarters_add(d, 1), years_sub(d, 1) => 2024-01-30 2023-12-31 2024-02-29 2023-11-30 2024-04-30 2023-01-31
  weeks_add(d, 1), hours_sub(d, 1), days_add(d, INTERVAL 1 DAY), minutes_add(t, NULL) => 2024-02-07 2024-01-30 23:00:00 2024-02-01 NULL
  milliseconds_diff(milliseconds_add(t, 1500), seconds_add(t, 1)), microseconds_diff(t, microseconds_add(t, 2)) => 500 -2
  days_diff(t, d), days_diff(d, t), months_diff(t, d), months_diff('2024-03-30', d), years_diff(t, d), date_diff('week', t, d) => 60 -60 2 1 0 8
  get_json_string(j, '$.s'), get_json_string(j, '$.z'), get_json_string(j, '$.none'), get_json_string(bad, '$.s'), get_json_string('{no', '$') => x y NULL NULL NULL NULL
  get_json_object(j, '$.a-b.[*].k'), json_extract_string(j, '$."a-b"[1]'), get_json_string(parse_json(j), 'n'), parse_json(bad) => [1, 2] {"k": 2} 7 NULL
  get_json_int(j, '$.n'), get_json_bigint(j, '$.q'), get_json_int(j, '$.r'), get_json_int(j, '$.s'), get_json_bool(j, '$.b') => 7 8 NULL NULL 1
  get_json_double(j, '$.r'), get_json_double(j, '$.q'), get_json_double(j, '$.s'), get_json_double('["inf"]', '$[0]') => 1.5 8 NULL NULL
  CAST(1.9 AS INT), CAST(-1.9e0 AS BIGINT), CAST(99999 / 100000 AS INT), CAST(n AS TINYINT), CAST(n AS SMALLINT), CAST(d AS INT), CAST(1.9 AS SIGNED), CAST(7 / 0 AS INT) => 1 -1 0 NULL 300 20240131 2 NULL
  CAST(' -12.9' AS INT), CAST('.5' AS INT), CAST('12x' AS INT), CAST('' AS INT), CAST(NULL AS INT), CAST(j -> '$.q' AS LARGEINT), CAST(1e300 AS BIGINT) => -12 0 NULL NULL NULL 8 NULL
  CAST(t AS DATEV2), CAST(n AS DECIMALV3(5, 1)), CAST(n AS TEXT), CAST(n > 1 AS INT), CAST(9223372036854775807 AS BIGINT) => 2024-03-31 300.0 300 1 9223372036854775807
  nvl(NULL, n), null_or_empty(NULL), null_or_empty(f), regexp_extract(f, '(y+)(M+)', 2), regexp_extract(f, '(z)', 1) = '' => 300 1 0 MM 1
  """)
    void functionsAnswer(String items, String row) {
        assertThat(server.rows("SELECT " + items + " FROM v")).containsExactly(row);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
  SELECT date_format(d, 'yyyy-MM') FROM v => %Y-%m
  SELECT from_unixtime(n, 'YYYY-MM-DD') FROM v => YYYY-MM-DD
  SELECT str_to_date(f, 'dd/MM') FROM v => dd/MM
  SELECT time_format(t, 'HH:mm') FROM v => HH:mm
            SELECT regexp_extract(f, 'a(?=b)', 0) FROM v => REGEXP_SUBSTR
  CREATE OR REPLACE MATERIALIZED VIEW m AS SELECT 1 => drop the view first
  CANCEL REFRESH MATERIALIZED VIEW m => KILL QUERY
  CREATE WORKLOAD GROUP g PROPERTIES ('cpu_share' = '1') => WORKLOAD GROUP
  SUBMIT TASK AS CACHE SELECT * FROM v => CACHE
  DROP STATS v => STATS
  SWITCH hive => hive
  ANALYZE TABLE v UPDATE HISTOGRAM ON n => histograms
  SET PROPERTY 'default_load_cluster' = 'c' => default_load_cluster
  ALTER TABLE v SET ('function_column.sequence_type' = 'int') => sequence_col
  ALTER TABLE v SET ('is_being_synced' = 'true') => is_being_synced
  ALTER TABLE v SET ('tde_algorithm' = 'AES256') => AES256
  CREATE DATABASE q PROPERTIES ('data_quota' = '1') => data_quota
  SET enable_decimal256 = true => enable_decimal256
  SELECT /*+ SET_VAR(sql_dialect = 'trino') */ 1 => trino
  INSERT /*+ SET_VAR(autocommit = 0) */ INTO v (n) VALUES (1) => autocommit
  CREATE VIEW w AS SELECT /*+ SET_VAR(time_zone = '+01:00') */ NOW() => view
  """)
    void whatIsMissingIsRefusedByName(String sql, String named) {
        assertThat(server.assertFails(1235, sql)).contains(named);
    }

    @Test
    void badArgumentsAreErrorsOfTheUser() {
        server.assertFails(3143, "SELECT get_json_string(j, '$.a[') FROM v");
        server.assertFails(1210, "SELECT date_diff('fortnight', t, d) FROM v");
        assertThat(server.assertFails(3688, "SELECT regexp_extract(f, '(y', 1) FROM v"))
                .contains("missing )");
        assertThat(
                        server.rows(
                                "SELECT regexp_extract(f, '(y)', 3), CAST(CAST(n AS UNSIGNED) AS INT), CAST(n AS LARGEINT), get_json_int(NULL, '$'), get_json_int(j, NULL) FROM v"))
                .containsExactly(" 300 300 NULL NULL");
    }

    @Test
    void aHintHoldsForItsStatementAndTuningDrawsAWarning() {
        Client client = server.connect();
        client.run(
                "SET exec_mem_limit = 8G, enable_profile = true, experimental_enable_nereids_planner = false, enable_decimal256 = false");
        assertThat(client.rows("SHOW WARNINGS")).hasSize(3).allMatch(warning -> warning.contains("no effect"));
        assertThat(
                        client.rows(
                                "SELECT /*+ BKA(v) SET_VAR('time_zone' = '+01:00', query_timeout = '60') set_var(pipeline_dop = 4) */ HOUR(FROM_UNIXTIME(n)), @@query_timeout FROM v"))
                .containsExactly("1 60");
        assertThat(client.rows("SHOW WARNINGS")).singleElement().asString().contains("pipeline_dop");
        assertThat(client.rows("WITH c AS (SELECT 1) SELECT /*+ SET_VAR(sql_select_limit = 0) */ * FROM c"))
                .isEmpty();
        client.assertFails(1175, "DELETE /*+ set_var(sql_safe_updates = ON) */ FROM v");
        client.assertFails(1193, "SELECT /*+ SET_VAR(no_such_thing = 1) */ 1");
        client.assertFails(1064, "SELECT /*+ SET_VAR(time_zone = */ 1");
        client.run("SYNC; CREATE DATABASE placed PROPERTIES ('replication_num' = '1')");
        assertThat(client.rows("SELECT /*+ BKA(v) */ HOUR(FROM_UNIXTIME(n)), @@exec_mem_limit, 'SET_VAR(' FROM v"))
                .containsExactly("0 8G SET_VAR(");
    }

    /** In the layouts in which Doris and StarRocks print their tables. */
    @ParameterizedTest
    @ValueSource(strings = {"""
  (`day` datev2 NOT NULL COMMENT 'when', `id` largeint(40) NOT NULL, `n` int(11) NULL DEFAULT "0", `price` decimalv3(12, 2) NULL,
   `at` datetimev2(3) NULL DEFAULT CURRENT_TIMESTAMP(3), `note` text NULL, `tag` varchar(*) NULL, `ok` boolean NULL DEFAULT "1",
   INDEX by_note (`note`) USING INVERTED PROPERTIES("parser" = "english", "lower_case" = "true") COMMENT '',
   INDEX by_n (`n`) USING BITMAP COMMENT 'few', INDEX grams (`tag`) USING NGRAM_BF PROPERTIES("gram_size" = "3")
  ) ENGINE=OLAP UNIQUE KEY(`day`, `id`) COMMENT 'OLAP' PARTITION BY RANGE(`day`)
  (PARTITION old VALUES [('0000-01-01'), ('2031-01-01')) ("storage_policy" = ""), PARTITION rest VALUES [('2031-01-01'), (MAXVALUE)))
  DISTRIBUTED BY HASH(`id`) BUCKETS AUTO PROPERTIES ("replication_allocation" = "tag.location.default: 3",
  "min_load_replica_num" = "-1", "is_being_synced" = "false", "storage_medium" = "hdd", "storage_format" = "V2",
  "inverted_index_storage_format" = "V2", "enable_unique_key_merge_on_write" = "true", "light_schema_change" = "true",
  "function_column.sequence_col" = "at", "row_store_page_size" = "16384", "storage_vault_id" = "1", "compression" = "LZ4HC",
  "binlog.enable" = "false", "file_cache_ttl_seconds" = "0", "group_commit_interval_ms" = "10000", "enable_mow_light_delete" = "false")""", """
  (`day` datetime(6) NOT NULL, `id` bigint NULL, `n` bigint SUM NULL DEFAULT "0", `last` char(4) REPLACE_IF_NOT_NULL NULL
  ) ENGINE=OLAP AGGREGATE KEY(`day`, `id`) AUTO PARTITION BY RANGE (date_trunc(`day`, 'month')) () DISTRIBUTED BY RANDOM BUCKETS 8
  PROPERTIES ("dynamic_partition.enable" = "true", "dynamic_partition.time_unit" = "month", "dynamic_partition.time_zone" = "Etc/UTC",
  "dynamic_partition.start" = "-2147483648", "dynamic_partition.end" = "0", "dynamic_partition.prefix" = "p",
  "dynamic_partition.buckets" = "8", "dynamic_partition.create_history_partition" = "false",
  "dynamic_partition.history_partition_num" = "-1", "dynamic_partition.hot_partition_num" = "0",
  "dynamic_partition.reserved_history_periods" = "NULL", "dynamic_partition.storage_policy" = "",
  "dynamic_partition.start_day_of_month" = "1", "compaction_policy" = "time_series",
  "time_series_compaction_goal_size_mbytes" = "1024", "time_series_compaction_level_threshold" = "1")""", """
  (`day` date NOT NULL COMMENT "", `id` bigint(20) NOT NULL COMMENT "", `price` decimal64(10, 2) NULL COMMENT "",
   `s` varchar(1048576) NULL COMMENT "", `j` json NULL COMMENT "", `b` varbinary NULL COMMENT "", `f` tinyint(4) NULL DEFAULT "1" COMMENT "",
   INDEX words (`s`) USING GIN("parser" = "english") COMMENT ''
  ) ENGINE=OLAP PRIMARY KEY(`day`, `id`) COMMENT "OLAP" PARTITION BY date_trunc('day', day) DISTRIBUTED BY HASH(`id`) ORDER BY(`price`, `id`)
  PROPERTIES ("compression" = "zstd(3)", "datacache.enable" = "true", "enable_async_write_back" = "false",
  "enable_persistent_index" = "true", "persistent_index_type" = "CLOUD_NATIVE", "fast_schema_evolution" = "true",
  "file_bundling" = "true", "labels.location" = "*", "partition_live_number" = "30", "replicated_storage" = "true",
  "storage_volume" = "builtin_storage_volume", "unique_constraints" = "id", "flat_json.enable" = "true")""", """
  (`day` date NULL COMMENT "", `id` int(11) NULL COMMENT "") ENGINE=OLAP DUPLICATE KEY(`day`) PARTITION BY RANGE(`day`, `id`)
  (PARTITION a VALUES [("0000-01-01", "-2147483648"), ("2031-01-01", "5")), PARTITION b VALUES [("2031-01-01", "5"), (MAXVALUE, MAXVALUE)))
  DISTRIBUTED BY RANDOM PROPERTIES ("bucket_size" = "4294967296", "storage_cooldown_ttl" = "1 days",
  "base_compaction_forbidden_time_ranges" = "* 8-20 * * *")"""})
    void printedTablesTakeRowsAndPrintAgain(String definition) {
        server.run("DROP TABLE IF EXISTS t; CREATE TABLE `t` " + definition
                + "; INSERT INTO t (day, id) VALUES ('2031-06-15', 1)");
        assertThat(server.rows("SELECT id FROM t WHERE day > '2031-01-01'")).containsExactly("1");
        List<String> printed = server.rows("SHOW CREATE TABLE t");
        server.run("DROP TABLE t; " + printed.get(0).substring("t ".length()));
        assertThat(server.rows("SHOW CREATE TABLE t")).isEqualTo(printed);
    }
}
