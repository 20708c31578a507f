package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.stream.Collectors;

/** The tables, rows and queries of Trino's TPC-H library, in SQL that both Varve and DuckDB take. */
public final class Tpch {
    public static final int QUERIES = 22;

    private Tpch() {}

    public static String query(int number) throws IOException {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            // Q6 spells decimals as only Trino does, and Q15 names a subquery with a view.
            return new String(text.readAllBytes(), UTF_8)
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                    .replaceAll("decimal '(.*?)'", "$1");
        }
    }

    public static String columns(TpchTable<?> table) {
        return table.getColumns().stream()
                .map(column -> column.getColumnName() + " " + type(column))
                .collect(Collectors.joining(", "));
    }

    /** A row's values with commas between them. No generated text holds a quote. */
    public static <E extends TpchEntity> String fields(TpchTable<E> table, E row, char quote) {
        return table.getColumns().stream()
                .map(column -> field(column, row, quote))
                .collect(Collectors.joining(","));
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15, 2)";
            case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
        };
    }

    private static <E extends TpchEntity> String field(TpchColumn<E> column, E row, char quote) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "" + column.getIdentifier(row);
            case INTEGER -> "" + column.getInteger(row);
            case DATE -> quote + LocalDate.ofEpochDay(column.getDate(row)).toString() + quote;
            case DOUBLE -> BigDecimal.valueOf(column.getDouble(row)).toPlainString();
            case VARCHAR -> quote + column.getString(row) + quote;
        };
    }
}
