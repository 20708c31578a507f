package dev.varve.optimizer.snapshot;

import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What makes a view a materialized one. Its results are in {@link Table#isStore stores}, one for each part of its query.
 *
 * @param id names its stores, and is unique in its database
 * @param timeZone that in which it is computed
 * @param active false while it is neither kept up nor used for other queries
 * @param refreshed when it last held all of its query's rows, if it is read as of then
 * @param clauses PARTITION BY and the like, as they were written. They have no effect
 * @param rollupOf the table, if ADD ROLLUP made it
 */
public record Materialization(
        long id,
        Refresh refresh,
        String timeZone,
        boolean active,
        @Nullable Instant refreshed,
        List<Property> properties,
        String comment,
        String clauses,
        @Nullable String rollupOf) {
    public static final String KEEP_EXPIRED = "keep_expired";

    public sealed interface Refresh {}

    /** A read computes what is not stored yet. */
    public record Always() implements Refresh {}

    public record Manual() implements Refresh {}

    /** A timed refresh, whose {@code start} is in the view's time zone. */
    public record Every(
            int count, CalendarUnit unit, @Nullable LocalDateTime start) implements Refresh {}

    /** Whether it is read as of its last refresh. */
    public boolean lags() {
        return !(refresh instanceof Always);
    }

    public Optional<Property> property(String name) {
        return properties.stream()
                .filter(property -> property.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public boolean keepsExpired() {
        return property(KEEP_EXPIRED)
                .filter(property -> property.value().strip().matches("(?i)true|on"))
                .isPresent();
    }

    /** No table's name ends with a space. */
    public String storeName(int part) {
        return "view " + id + " part " + part + " ";
    }

    public Materialization with(Refresh other, boolean isActive, List<Property> others) {
        return new Materialization(id, other, timeZone, isActive, refreshed, others, comment, clauses, rollupOf);
    }

    public Materialization refreshedAt(@Nullable Instant time) {
        return new Materialization(id, refresh, timeZone, active, time, properties, comment, clauses, rollupOf);
    }
}
