package dev.varve.frontend.external;

import dev.varve.api.type.Value;
import dev.varve.optimizer.ResultColumn;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/** What a call of FILES, S3 or LOCAL gives. */
interface FileRows {
    List<ResultColumn> columns();

    /** How many of the first columns a star stands for. */
    int starred();

    void forEach(ZoneId zone, Consumer<List<Value>> action);
}
