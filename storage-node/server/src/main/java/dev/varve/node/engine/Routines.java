package dev.varve.node.engine;

import dev.varve.api.routine.Routine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/** Lets the engine call each {@link Routine}. */
final class Routines {
    private Routines() {}

    /** For every connection to the same instance. */
    static void register(Connection connection) throws SQLException {
        for (Routine routine : Routine.values()) {
            try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction();
                    DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
                function.withName(routine.sqlName())
                        .withVarArgs(text)
                        .withReturnType(text)
                        .withVectorizedFunction((in, out) -> run(routine, in, out))
                        .register(connection);
            }
        }
    }

    private static void run(Routine routine, DuckDBDataChunkReader in, DuckDBWritableVector out) {
        List<DuckDBReadableVector> operands =
                LongStream.range(0, in.columnCount()).mapToObj(in::vector).toList();
        in.stream()
                .forEach(row -> out.setString(row, routine.applyInEngine(operands.size(), i -> operands.get(i)
                        .getString(row))));
    }
}
