package dev.varve.spark;

import dev.varve.api.query.SparkClient;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.connect.SparkSession;
import org.apache.spark.sql.connect.client.RetryPolicy;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Spark Connect's client, behind the interface that the frontend knows. */
public final class ConnectClient implements SparkClient {
    /** What Varve's SQL for Spark relies on, whatever the cluster's defaults. */
    private static final Map<String, String> SETTINGS = Map.of(
            "spark.sql.ansi.enabled", "true",
            "spark.sql.decimalOperations.allowPrecisionLoss", "false",
            "spark.sql.session.timeZone", "UTC",
            "spark.sql.files.ignoreMissingFiles", "false",
            "spark.sql.files.ignoreCorruptFiles", "false",
            "spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED",
            "spark.sql.parser.escapedStringLiterals", "false");

    @Override
    public Session open(String url) {
        // By default the client would try an absent server for ten minutes.
        return SparkErrors.translating(() -> new Connected(SparkSession.builder()
                .client(SparkConnectClient.builder()
                        .connectionString(url)
                        .retryPolicy(CollectionConverters.asScala(List.<RetryPolicy>of())
                                .toSeq())
                        .build())
                .create()));
    }

    private static final class Connected implements Session {
        private final SparkSession spark;
        private boolean configured;

        Connected(SparkSession spark) {
            this.spark = spark;
        }

        @Override
        public void define(String view, String columns, List<String> files) {
            if (columns.contains("FLOAT") || columns.contains("DOUBLE")) {
                // The quick reader lacks BYTE_STREAM_SPLIT, the encoding that these have.
                run(() -> spark.conf().set("spark.sql.parquet.enableVectorizedReader", false));
            }
            run(() -> spark.read()
                    .schema(columns)
                    .option("recursiveFileLookup", "true")
                    .parquet(files.stream().map(ConnectClient::pattern).toArray(String[]::new))
                    .createOrReplaceTempView(view));
        }

        @Override
        public void query(String sql, List<DataType> types, Consumer<List<Value>> rows) {
            run(() -> spark.sql(sql)
                    .toLocalIterator()
                    .forEachRemaining(row -> rows.accept(IntStream.range(0, types.size())
                            .mapToObj(i -> value(row.get(i), types.get(i)))
                            .toList())));
        }

        private void run(Runnable call) {
            SparkErrors.translating(() -> {
                if (!configured) {
                    SETTINGS.forEach(spark.conf()::set);
                    configured = true;
                }
                call.run();
                return true;
            });
        }

        @Override
        public void interrupt() {
            SparkErrors.translating(spark::interruptAll);
        }

        @Override
        public void close() {
            SparkErrors.translating(() -> {
                spark.close();
                return true;
            });
        }
    }

    /** Spark takes a path as a pattern, and knows S3 by Hadoop's name. */
    private static String pattern(String file) {
        return file.replaceFirst("^s3:", "s3a:").replaceAll("[\\\\{}\\[\\]*?]", "\\\\$0");
    }

    private static Value value(@Nullable Object cell, DataType type) {
        if (cell == null) {
            return Value.NULL;
        } else if (cell instanceof BigDecimal number) {
            return new Value.Decimal(number);
        } else if (cell instanceof Double || cell instanceof Float) {
            return new Value.Real(((Number) cell).doubleValue());
        } else if (cell instanceof Number number) {
            return type.kind() == TypeKind.DATE
                    ? new Value.Date(number.intValue())
                    : type.kind() == TypeKind.TIME ? new Value.Time(number.longValue()) : Value.of(number.longValue());
        } else if (cell instanceof LocalDateTime time) {
            return Value.of(time);
        }
        return cell instanceof byte[] bytes ? new Value.Bytes(ByteString.wrap(bytes)) : Value.of((String) cell);
    }
}
