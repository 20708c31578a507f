package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an expression of a table's definition may see: a time and a zone. It means the same in every session. */
public record DefinitionContext(Instant now, ZoneId zone, SqlDialect dialect) implements PlanContext {
    public DefinitionContext(Instant now, ZoneId zone) {
        this(now, zone, SqlDialect.MYSQL);
    }

    public static DefinitionContext of(TableSchema schema) {
        return new DefinitionContext(
                Instant.EPOCH,
                Objects.requireNonNullElse(schema.partitionExpressions().zone(), ZoneOffset.UTC));
    }

    private static VarveException refused() {
        return ErrorCode.PARTITION_FUNCTION_NOT_DETERMINISTIC.error(
                "An expression in a table's definition cannot read a variable, a table or the session");
    }

    @Override
    public CatalogSnapshot snapshot() {
        throw refused();
    }

    @Override
    public @Nullable String database() {
        throw refused();
    }

    @Override
    public TypedValue systemVariable(String name, boolean global) {
        throw refused();
    }

    @Override
    public TypedValue userVariable(String name) {
        throw refused();
    }

    @Override
    public long connectionId() {
        throw refused();
    }

    @Override
    public String user() {
        throw refused();
    }

    @Override
    public long lastRowCount() {
        throw refused();
    }

    @Override
    public Optional<MemoryTable> systemTable(String name) {
        throw refused();
    }

    @Override
    public boolean cachesResults() {
        return false;
    }

    @Override
    public boolean usesHotTier() {
        return false;
    }

    @Override
    public List<Integer> nodes() {
        return List.of();
    }
}
