package dev.varve.frontend.statement.peer;

import static java.util.Objects.requireNonNull;

import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Adjustment;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.job.Jobs;
import dev.varve.frontend.statement.state.Globals;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.optimizer.snapshot.TableDefinition;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;

/** Applies the changes to the running server, in the same order on every frontend. */
public final class Adjustments {
    private final Peers peers;
    private final Settings settings;
    private final Globals globals;
    private final Jobs jobs;

    /** Guarded by this. */
    private SortedMap<Long, Adjustment> applied = Collections.emptySortedMap();

    public Adjustments(Peers peers, Settings settings, Globals globals, Jobs jobs) {
        this.peers = peers;
        this.settings = settings;
        this.globals = globals;
        this.jobs = jobs;
    }

    public static Adjustment ofVariable(String name, Value value) {
        return new Adjustment(Adjustment.Kind.VARIABLE, name, value.isNull() ? null : ValueText.of(value));
    }

    /** Fails for a name or a value that is wrong. */
    public static Adjustment ofSetting(TableDefinition.Property given) {
        Setting setting = Setting.named(given.name());
        return new Adjustment(Adjustment.Kind.SETTING, setting.key(), Integer.toString(setting.parse(given)));
    }

    public static Adjustment ofPause(String job, boolean paused) {
        return new Adjustment(Adjustment.Kind.PAUSE, job.toLowerCase(Locale.ROOT), Boolean.toString(paused));
    }

    void make(List<Adjustment> adjustments) {
        if (peers.arePossible()) {
            peers.share(adjustments);
            follow();
        } else {
            adjustments.forEach(this::apply);
        }
    }

    /** Applies those that any frontend has made since the last call. */
    public synchronized void follow() {
        SortedMap<Long, Adjustment> stored = peers.adjustments();
        SortedMap<Long, Adjustment> before = applied;
        applied = stored;
        stored.forEach((number, adjustment) -> {
            if (!adjustment.equals(before.get(number))) {
                apply(adjustment);
            }
        });
    }

    private void apply(Adjustment adjustment) {
        String name = adjustment.name();
        String text = adjustment.value();
        switch (adjustment.kind()) {
            case VARIABLE ->
                globals.set(
                        name,
                        text == null ? Value.NULL : SystemVariable.named(name).parse(text));
            case SETTING -> settings.set(Setting.named(name), Integer.parseInt(requireNonNull(text)));
            case PAUSE -> jobs.setPaused(name, Boolean.parseBoolean(text));
        }
    }
}
