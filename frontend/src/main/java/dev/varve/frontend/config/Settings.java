package dev.varve.frontend.config;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The current values of the settings. They last until the server stops. */
public final class Settings {
    private final Map<Setting, Integer> changed = new ConcurrentHashMap<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    public int get(Setting setting) {
        return changed.getOrDefault(setting, setting.defaultValue());
    }

    public String text(Setting setting) {
        return setting.print(get(setting));
    }

    /** Changes all of them, or none. */
    public void set(List<Property> properties) {
        Map<Setting, Integer> parsed = new EnumMap<>(Setting.class);
        for (Property property : properties) {
            Setting setting = Setting.named(property.name());
            parsed.put(setting, setting.parse(property));
        }
        changed.putAll(parsed);
        listeners.forEach(Runnable::run);
    }

    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** Whether something that began at {@code since} has outlived a setting that counts seconds. */
    public boolean hasExpired(Setting seconds, Instant since, Instant now) {
        return !since.plusSeconds(get(seconds)).isAfter(now);
    }

    /** Fails the statement if a count of partitions is past a limit. */
    public void checkLimit(Setting limit, long count, String table) {
        if (count > get(limit)) {
            throw ErrorCode.TOO_MANY_PARTITIONS.error("Too many partitions for table '" + table + "': the setting "
                    + String.join(" or ", limit.keys()) + " allows " + get(limit));
        }
    }
}
