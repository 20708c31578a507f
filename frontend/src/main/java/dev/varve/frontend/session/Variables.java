package dev.varve.frontend.session;

import dev.varve.api.type.Collation;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import java.util.OptionalLong;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** The values of system variables, in one scope. Immutable, so that a SET with several items changes all or none. */
public record Variables(PMap<String, Value> changed) {
    static final Variables DEFAULTS = new Variables(HashTreePMap.empty());

    public Value get(SystemVariable variable) {
        return changed.getOrDefault(variable.name(), variable.defaultValue());
    }

    Variables with(String name, Value value) {
        return new Variables(changed.plus(name, value));
    }

    Variables withConnection(Collation collation) {
        return with("collation_connection", Value.of(collation.sql()));
    }

    public String text(String name) {
        return ValueText.of(get(SystemVariable.named(name)));
    }

    public boolean isOn(String name) {
        return !get(SystemVariable.named(name)).equals(Value.of(0));
    }

    /** Empty for the greatest value, which means no limit. */
    OptionalLong limit(String name) {
        return get(SystemVariable.named(name)) instanceof Value.Int limit
                ? OptionalLong.of(limit.value())
                : OptionalLong.empty();
    }
}
