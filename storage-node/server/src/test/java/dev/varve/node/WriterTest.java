package dev.varve.node;

import static dev.varve.node.Cluster.assertFails;
import static dev.varve.node.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.ErrorCode;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnStats;
import dev.varve.api.table.DistinctSketch;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.node.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class WriterTest {
    private static Cluster cluster;

    @BeforeAll
    static void start(@TempDir Path folder) {
        cluster = new Cluster(folder, 1, new NodeLimits(512 << 20, 1 << 30, 64 << 10, 256 << 10, 1 << 20));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    static Stream<Arguments> extremes() {
        return Stream.of(
                Arguments.of(DataType.BOOLEAN, "-128", "127"),
                Arguments.of(DataType.of(TypeKind.TINYINT).asUnsigned(), "0", "255"),
                Arguments.of(DataType.INT.asUnsigned(), "9", "4294967295"),
                Arguments.of(DataType.BIGINT, "-9223372036854775808", "9223372036854775807"),
                Arguments.of(DataType.BIGINT.asUnsigned(), "2", "18446744073709551615"),
                Arguments.of(DataType.of(TypeKind.LARGEINT), "9", "170141183460469231731687303715884105727"),
                Arguments.of(DataType.decimal(4, 2), "-99.99", "0.01"),
                Arguments.of(DataType.decimal(38, 10), "-9999999999999999999999999999.9999999999", "1"),
                Arguments.of(DataType.of(TypeKind.FLOAT), "-0.1", "3.4e38"),
                Arguments.of(DataType.DOUBLE, "1e-300", "1.7976931348623157e308"),
                Arguments.of(DataType.varchar(9), "", "'\0\\é😀"),
                Arguments.of(DataType.of(TypeKind.BLOB), "\0", "é"),
                Arguments.of(DataType.DATE, "0000-01-01", "9999-12-31"),
                Arguments.of(DataType.datetime(6), "0001-01-01 00:00:00.000001", "9999-12-31 23:59:59.999999"),
                Arguments.of(DataType.of(TypeKind.TIME), "-838:59:59", "838:59:59"),
                Arguments.of(DataType.of(TypeKind.JSON), "[1]", "{\"a\": null}"));
    }

    @ParameterizedTest
    @MethodSource("extremes")
    void keepsEveryTypeWithExactStatisticsAndAsAFillValue(DataType type, String least, String greatest) {
        Assignment assignment = new Assignment("c", type, true, ZoneOffset.UTC);
        Value low = assignment.convert(Value.of(least), 1);
        Value high = assignment.convert(Value.of(greatest), 1);
        TableSchema schema = Tables.table(KeyModel.DUPLICATE, type);
        ColumnStats stats = new ColumnStats(
                low, high, 1, new DistinctSketch.Builder().add(low).add(high).build());

        Rowset file = cluster.load(schema, 0, List.of(row(high), row(Value.NULL), row(low)));
        Rowset inline = cluster.load(schema, 4096, List.of(row(high), row(Value.NULL), row(low)));
        assertThat(file.data()).isInstanceOf(Rowset.Parquet.class);
        assertThat(inline.data()).isInstanceOf(Rowset.Inline.class);
        assertThat(List.of(file.stats(), inline.stats())).containsOnly(Map.of(1, stats));
        assertThat(cluster.scan(schema, List.of(file))).containsExactly(row(Value.NULL), row(low), row(high));
        assertThat(cluster.scan(schema, List.of(inline)))
                .containsExactlyInAnyOrder(row(Value.NULL), row(low), row(high));

        for (Value fill : List.of(low, high)) {
            Column added = new Column(2, "added", type, true, new Column.Default.None(), null, fill, "", false, 0);
            TableSchema later = Tables.table(KeyModel.DUPLICATE, List.of(schema.column(1), added), null);
            assertThat(cluster.scan(later, List.of(file, inline))).hasSize(6).allMatch(row -> row.get(1)
                    .equals(fill));
        }
    }

    @ParameterizedTest
    @EnumSource(TableSchema.Compression.class)
    void writesFieldIdsAndTheTablesCodec(TableSchema.Compression codec) throws IOException {
        TableSchema schema = new TableSchema(
                3,
                List.of(Column.of(41, "a", DataType.INT, true)),
                KeyModel.DUPLICATE,
                List.of(),
                null,
                List.of(),
                List.of(),
                List.of(),
                codec);
        Rowset rowset = cluster.load(schema, 0, List.of(row(2), row(1)));
        Path path = cluster.store.resolve(((Rowset.Parquet) rowset.data()).path());
        String file = Sql.string(path.toString());
        String expected = Map.of("LZ4", "LZ4_RAW", "NONE", "UNCOMPRESSED", "PORTABLE", "ZSTD")
                .getOrDefault(codec.name(), codec.name());

        assertThat(cluster.rows("SELECT compression FROM parquet_metadata(" + file + ")", DataType.TEXT))
                .containsExactly(row(expected));
        assertThat(cluster.rows(
                        "SELECT field_id FROM parquet_schema(" + file + ") WHERE name = 'c41'", DataType.BIGINT))
                .containsExactly(row(41));
        assertThat(rowset.bytes()).isEqualTo(Files.size(path));
        assertThat(rowset.schemaVersion()).isEqualTo(3);
        assertThat(cluster.scan(schema, List.of(rowset))).containsExactly(row(2), row(1));
    }

    @Test
    void spillsAndWritesOneFileForEachOfManyPartitions() {
        TableSchema schema = Tables.partitioned(KeyModel.DUPLICATE, DataType.BIGINT);
        List<Rowset> rowsets = cluster.load(
                cluster.spec(schema, 1, 0),
                Cluster.query("SELECT range * 7919 % 2000 - 1000 FROM range(300000)", schema.types()));

        assertThat(rowsets).hasSize(200).allMatch(rowset -> rowset.rowCount() == 1500);
        for (Rowset rowset : rowsets) {
            long first = ((Value.Int) rowset.stats().get(1).min()).value();
            assertThat(cluster.rows(Cluster.over(
                            "SELECT min(c1), max(c1) FROM t",
                            schema,
                            List.of(rowset),
                            List.of(DataType.BIGINT, DataType.BIGINT))))
                    .containsExactly(row(first, first + 9));
        }
        assertThat(cluster.scratch.resolve("n0")).isDirectoryNotContaining("glob:**.spool");
        assertThat(cluster.rows(
                        "SELECT count(*) FROM duckdb_tables() WHERE database_name IN (current_database(), 'temp')",
                        DataType.BIGINT))
                .containsExactly(row(0));
    }

    @Test
    void goesOnInAnotherFilePastTheTargetSize() {
        TableSchema schema = Tables.table(KeyModel.PRIMARY, DataType.BIGINT, DataType.BIGINT);
        List<Rowset> rowsets = cluster.load(
                cluster.spec(schema, 1, 0),
                Cluster.query("SELECT range % 150000, range FROM range(300000)", schema.types()));

        assertThat(rowsets).hasSizeGreaterThan(1);
        assertThat(cluster.scan(schema, rowsets))
                .isEqualTo(LongStream.range(0, 150_000)
                        .mapToObj(key -> row(key, key + 150_000))
                        .toList());
    }

    @Test
    void inlinesOnlyThePartitionsThatAreSmall() {
        TableSchema schema = Tables.partitioned(KeyModel.DUPLICATE, DataType.BIGINT);
        List<Rowset> rowsets = cluster.load(
                cluster.spec(schema, 1, 1024),
                Cluster.query("SELECT least(range, 10) FROM range(150)", schema.types()));

        assertThat(rowsets)
                .extracting(rowset -> rowset.data() instanceof Rowset.Inline)
                .containsExactly(true, false);
        assertThat(cluster.scan(schema, rowsets)).hasSize(150);
    }

    static Stream<Arguments> conversions() {
        return Stream.of(
                Arguments.of("CAST(5 AS BIGINT)", DataType.BIGINT, DataType.INT, "5"),
                Arguments.of("'12'", DataType.TEXT, DataType.decimal(5, 1), "12.0"),
                Arguments.of("'éé'", DataType.TEXT, DataType.varchar(2), "éé"),
                Arguments.of("'a '", DataType.TEXT, DataType.of(TypeKind.CHAR, 3, 0), "a"),
                Arguments.of("'{\"b\":1,\"a\":2}'", DataType.TEXT, DataType.of(TypeKind.JSON), "{\"a\": 2, \"b\": 1}"),
                Arguments.of(
                        "TIMESTAMP '2024-01-01 00:00:00.5'",
                        DataType.datetime(1),
                        DataType.datetime(0),
                        "2024-01-01 00:00:01"),
                Arguments.of(
                        "TIMESTAMP '2024-01-01 02:00:00'",
                        DataType.datetime(0),
                        DataType.of(TypeKind.TIMESTAMP),
                        "2024-01-01 00:00:00"));
    }

    @ParameterizedTest
    @MethodSource("conversions")
    void convertsAQuerysColumns(String expression, DataType from, DataType to, String stored) {
        TableSchema schema = Tables.table(KeyModel.DUPLICATE, DataType.INT, to);
        SinkPlan.Source source = new SinkPlan.Query(
                new Fragment("SELECT " + expression, List.of(), List.of(from)),
                List.of(new SinkPlan.Constant(Value.of(4)), new SinkPlan.Output(0)),
                ZoneOffset.ofHours(2));
        assertThat(cluster.scan(schema, cluster.load(cluster.spec(schema, 1, 4096), source))
                        .get(0))
                .map(ValueText::of)
                .containsExactly("4", stored);
    }

    @Test
    void namesTheRowThatAColumnCannotHold() {
        TableSchema small = Tables.table(
                KeyModel.DUPLICATE, List.of(Column.of(1, "n", DataType.of(TypeKind.SMALLINT), false)), null);
        assertFails(
                ErrorCode.OUT_OF_RANGE,
                "column 'n' at row 32769",
                () -> cluster.load(
                        cluster.spec(small, 1, 0), Cluster.query("FROM range(40000)", List.of(DataType.BIGINT))));
        assertFails(
                ErrorCode.NULL_NOT_ALLOWED,
                "at row 3",
                () -> cluster.load(
                        cluster.spec(small, 1, 0),
                        Cluster.query("SELECT nullif(range, 2) FROM range(4)", List.of(DataType.BIGINT))));
        TableSchema text = Tables.table(KeyModel.DUPLICATE, DataType.varchar(2));
        assertFails(
                ErrorCode.DATA_TOO_LONG,
                "at row 1",
                () -> cluster.load(cluster.spec(text, 1, 0), Cluster.query("SELECT 'abc'", text.types())));
    }
}
