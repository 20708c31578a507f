package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.List;
import java.util.Optional;

/** A table function that names files outside the store. Its properties may hold secrets, so it does not print them. */
public record FileCall(Function function, List<Property> properties) {
    /** StarRocks' one, and Doris' two. */
    public enum Function {
        FILES,
        S3,
        LOCAL
    }

    /** The property by which the console names a file that it has received. Like any token, its value is never shown. */
    public static final String UPLOAD_TOKEN = "upload_token";

    /** The token, if the call reads such a file. That reaches nothing outside, and so needs no privilege. */
    public Optional<String> upload() {
        return function == Function.FILES
                        && properties.size() == 1
                        && properties.get(0).name().equals(UPLOAD_TOKEN)
                ? Optional.of(properties.get(0).value())
                : Optional.empty();
    }

    /** Tells it from other calls, without its secrets. */
    public String identity() {
        return function
                + properties.stream()
                        .filter(property -> !Secrets.isSecret(property.name()))
                        .map(property -> property.name() + "=" + property.value())
                        .toList()
                        .toString();
    }

    @Override
    public String toString() {
        return function + "(...)";
    }
}
