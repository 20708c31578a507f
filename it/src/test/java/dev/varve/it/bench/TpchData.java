package dev.varve.it.bench;

import dev.varve.it.Tpch;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The TPC-H tables at some scale factor. Varve partitions the two large ones by year. */
record TpchData(double scale) implements Dataset {
    @Override
    public String name() {
        return "tpch_" + BigDecimal.valueOf(scale).toPlainString().replace('.', '_');
    }

    @Override
    public List<Table> tables() {
        return TpchTable.getTables().stream()
                .map(table ->
                        new Table(table.getTableName(), Tpch.columns(table), layout(table), file -> write(table, file)))
                .toList();
    }

    private static Layout layout(TpchTable<?> table) {
        return switch (table.getTableName()) {
            case "lineitem" -> byYear("l_shipdate");
            case "orders" -> byYear("o_orderdate");
            default -> Layout.PLAIN;
        };
    }

    private static Layout byYear(String column) {
        return new Layout("PARTITION BY date_trunc('year', " + column + ")", Layout.PLAIN.clickHouse());
    }

    private <E extends TpchEntity> void write(TpchTable<E> table, Path file) throws IOException {
        try (Writer csv = Files.newBufferedWriter(file)) {
            for (E row : table.createGenerator(scale, 1, 1)) {
                csv.append(Tpch.fields(table, row, '"')).append('\n');
            }
        }
    }
}
