package dev.varve.frontend.base.config;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Named texts that a user has given, such as the headers of a request or the properties of a job. */
public interface Options {
    /** The first of some that is there. */
    Optional<String> text(String... names);

    /** Names match in any case, and of two that are equal the later counts. */
    static Options of(List<Property> properties) {
        Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.forEach(property -> byName.put(property.name(), property.value()));
        return names ->
                Stream.of(names).map(byName::get).filter(Objects::nonNull).findFirst();
    }

    default String required(String name) {
        return text(name).orElseThrow(() -> ErrorCode.INVALID.error("The property " + name + " is missing"));
    }

    default boolean flag(String... names) {
        return text(names)
                .map(value -> PropertyValues.asSwitch(new Property(names[0], value)))
                .orElse(false);
    }

    default int number(int ifAbsent, int least, String... names) {
        return text(names)
                .map(value -> PropertyValues.asInt(new Property(names[0], value), least, Integer.MAX_VALUE))
                .orElse(ifAbsent);
    }
}
