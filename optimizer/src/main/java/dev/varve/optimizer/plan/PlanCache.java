package dev.varve.optimizer.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.varve.api.type.Collation;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Plans by their text and the settings that shaped them. A plan is served only while it {@link CachedPlan#suits suits} the statement. */
public final class PlanCache {
    private static final long MOST_CHARACTERS = 8 << 20;
    private static final int OVERHEAD = 1000;

    public record Key(
            String text,
            boolean stored,
            @Nullable String database,
            ZoneId zone,
            Collation collation,
            SqlDialect dialect,
            int divisionDigits,
            OptionalLong defaultLimit,
            boolean severalNodes,
            PlanContext.ViewUse viewUse) {}

    private final Cache<Key, CachedPlan> plans = Caffeine.newBuilder()
            .maximumWeight(MOST_CHARACTERS)
            .executor(Runnable::run)
            .<Key, CachedPlan>weigher((key, plan) -> OVERHEAD + 3 * key.text().length() + plan.length())
            .build();
    private final LongAdder hits = new LongAdder();

    public Optional<CachedPlan> find(Key key, PlanContext context) {
        Optional<CachedPlan> found =
                Optional.ofNullable(plans.getIfPresent(key)).filter(plan -> plan.suits(context));
        found.ifPresent(plan -> hits.increment());
        return found;
    }

    public void put(Key key, CachedPlan plan) {
        plans.put(key, plan);
    }

    public long hits() {
        return hits.sum();
    }
}
