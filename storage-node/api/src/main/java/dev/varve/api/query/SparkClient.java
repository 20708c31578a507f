package dev.varve.api.query;

import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.util.List;
import java.util.function.Consumer;

/** Spark Connect's client, which is loaded from a folder of its own. Failures are {@link VarveException}s. */
public interface SparkClient {
    /** One statement's session. One thread uses and closes it; any thread may interrupt it. */
    interface Session extends AutoCloseable {
        /** Makes a view of Parquet files, with columns as in CREATE TABLE. */
        void define(String view, String columns, List<String> files);

        /** Runs a query whose columns hold these types, a date as its number of days. */
        void query(String sql, List<DataType> types, Consumer<List<Value>> rows);

        /** Stops what is running now. */
        void interrupt();

        @Override
        void close();
    }

    Session open(String url);
}
