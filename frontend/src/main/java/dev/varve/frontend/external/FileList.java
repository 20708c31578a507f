package dev.varve.frontend.external;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.ResultColumn;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;

/** The rows of {@code list_files_only}: one for each file. */
record FileList(List<ExternalFile> files) implements FileRows {
    @Override
    public List<ResultColumn> columns() {
        return List.of(
                ResultColumn.of("PATH", DataType.TEXT),
                ResultColumn.of("SIZE", DataType.BIGINT),
                ResultColumn.of("IS_DIR", DataType.BOOLEAN),
                ResultColumn.of("MODIFICATION_TIME", DataType.datetime(0)));
    }

    @Override
    public int starred() {
        return columns().size();
    }

    @Override
    public void forEach(ZoneId zone, Consumer<List<Value>> action) {
        files.forEach(file -> action.accept(List.of(
                Value.of(file.url()),
                Value.of(file.size()),
                Value.of(0),
                Value.of(LocalDateTime.ofInstant(file.modified().truncatedTo(ChronoUnit.SECONDS), zone)))));
    }
}
