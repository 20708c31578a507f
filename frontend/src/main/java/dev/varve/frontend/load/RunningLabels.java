package dev.varve.frontend.load;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.config.Setting;
import dev.varve.frontend.config.Settings;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The labels of loads that have begun and not yet ended. Those of committed loads are in the catalog. */
public final class RunningLabels {
    private static final int LONGEST = 128;

    private final Set<Label> running = ConcurrentHashMap.newKeySet();
    private final Catalog catalog;
    private final Settings settings;

    public RunningLabels(Catalog catalog, Settings settings) {
        this.catalog = catalog;
        this.settings = settings;
    }

    void reserve(Label label, Instant now) {
        if (label.name().isEmpty() || label.name().length() > LONGEST) {
            throw ErrorCode.INVALID.error("A label must have from 1 to " + LONGEST + " characters");
        }
        if (!running.add(label)) {
            throw ErrorCode.INVALID.error(
                    "Label [" + label.name() + "] has already been used, by a load that is still running");
        }
        try {
            checkNotCommitted(label, catalog.current(), settings, now);
        } catch (VarveException used) {
            running.remove(label);
            throw used;
        }
    }

    void release(@Nullable Label label) {
        if (label != null) {
            running.remove(label);
        }
    }

    static void checkNotCommitted(Label label, CatalogState state, Settings settings, Instant now) {
        Instant committed = state.labels().get(label);
        if (committed != null && !settings.hasExpired(Setting.LABEL_EXPIRY_SECONDS, committed, now)) {
            throw ErrorCode.INVALID.error(
                    "Label [" + label.name() + "] has already been used, by a load that committed at " + committed);
        }
    }
}
