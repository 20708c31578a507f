package dev.varve.node.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
    @Test
    void replacesAnInvalidatedInstanceOnce(@TempDir Path folder) throws SQLException {
        try (BufferAllocator allocator = new RootAllocator();
                Engine engine = new Engine(folder, folder, 64 << 20, allocator);
                EngineSession old = engine.session()) {
            old.update("CREATE TABLE marker AS SELECT 1");
            Engine.Lease lease = engine.connect(old);
            lease.connection().close();
            engine.invalidate(lease);
            try (EngineSession fresh = engine.session()) {
                fresh.update("CREATE TABLE marker AS SELECT 2");
            }
            engine.invalidate(lease);
            try (EngineSession later = engine.session()) {
                assertThat(later.rows("FROM marker", List.of(DataType.INT))).containsExactly(List.of(Value.of(2)));
            }
        }
    }

    @Test
    void onlyAnErrorsOwnTypeMakesItFatal() {
        assertThat(EngineErrors.isFatal(new SQLException("FATAL Error: Failed: database has been invalidated")))
                .isTrue();
        assertThat(EngineErrors.isFatal(new SQLException("Conversion Error: Could not convert string 'FATAL Error'")))
                .isFalse();
    }
}
