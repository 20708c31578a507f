package dev.varve.frontend.base.config;

import dev.varve.api.ErrorCode;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The current values of the settings. They last until the server stops. */
public final class Settings {
    private record Listener(Setting setting, Runnable action) {}

    private final Map<Setting, Integer> changed = new ConcurrentHashMap<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    private volatile Set<String> httpHosts = Set.of();
    private volatile ExternalAccess external = ExternalAccess.NONE;

    /** The names, in lower case, under which the HTTP port may be reached besides this machine's own. */
    public Set<String> httpHosts() {
        return httpHosts;
    }

    public void allowHttpHosts(Collection<String> names) {
        httpHosts = names.stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
    }

    public ExternalAccess external() {
        return external;
    }

    public void allow(ExternalAccess access) {
        external = access;
    }

    public void set(Setting setting, int value) {
        changed.put(setting, value);
        listeners.stream().filter(listener -> listener.setting() == setting).forEach(listener -> listener.action()
                .run());
    }

    public int get(Setting setting) {
        return changed.getOrDefault(setting, setting.defaultValue());
    }

    public String text(Setting setting) {
        return setting.print(get(setting));
    }

    /** For an error that names a limit. */
    public String describe(Setting setting) {
        return setting.key() + " (" + text(setting) + ")";
    }

    /** Runs a listener each time that a setting is given a value. */
    public void onChange(Setting setting, Runnable listener) {
        listeners.add(new Listener(setting, listener));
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
