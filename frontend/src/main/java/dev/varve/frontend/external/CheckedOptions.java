package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.base.config.PropertyValues;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The properties of a statement, by their names in any case. It notes which have been asked for, so that the others can be refused. */
public final class CheckedOptions implements Options {
    private final Map<String, Property> all = new LinkedHashMap<>();
    private final Set<String> asked = new HashSet<>();

    public CheckedOptions(List<Property> properties) {
        for (Property property : properties) {
            if (all.put(property.name().strip().toLowerCase(Locale.ROOT), property) != null) {
                throw ErrorCode.INVALID.error("The property '" + property.name() + "' is given twice");
            }
        }
    }

    /** The one that has any of some names, which are in lower case. */
    public Optional<Property> take(String... names) {
        skip(names);
        List<Property> found = Stream.of(names)
                .flatMap(name -> Stream.ofNullable(all.get(name)))
                .toList();
        if (found.stream().map(Property::value).distinct().count() > 1) {
            throw ErrorCode.INVALID.error("The properties '" + found.get(0).name() + "' and '"
                    + found.get(1).name() + "' mean the same, and differ");
        }
        return found.stream().findFirst();
    }

    @Override
    public Optional<String> text(String... names) {
        return take(names).map(Property::value);
    }

    /** In lower case. */
    public Optional<String> word(String... names) {
        return text(names).map(value -> value.strip().toLowerCase(Locale.ROOT));
    }

    public boolean flag(boolean usual, String... names) {
        return take(names).map(PropertyValues::asSwitch).orElse(usual);
    }

    /** Such as 1024 or 1GB. */
    public long bytes(long usual, String name) {
        return take(name)
                .map(given -> {
                    Matcher size = Pattern.compile("(?i)([1-9]\\d{0,17}) *([KMGT]?)B?")
                            .matcher(given.value().strip());
                    if (!size.matches()) {
                        throw PropertyValues.invalid(given, "expected a size such as 1048576 or 1GB");
                    }
                    return (long) Math.scalb(
                            Double.parseDouble(size.group(1)),
                            10 * " KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)));
                })
                .orElse(usual);
    }

    public List<String> names(String... names) {
        return text(names).stream().flatMap(TableDefinition::namesIn).toList();
    }

    /** Takes properties that only tune the other systems, or ask for what holds here anyway. */
    public void skip(String... names) {
        asked.addAll(List.of(names));
    }

    public void refuseRest(String where) {
        all.keySet().stream().filter(name -> !asked.contains(name)).findFirst().ifPresent(name -> {
            throw VarveException.notSupported("the property '" + name + "' of " + where);
        });
    }
}
