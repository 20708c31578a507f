package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.List;

/** A table function that names files outside the store. Its properties may hold secrets, so it does not print them. */
public record FileCall(Function function, List<Property> properties) {
    /** StarRocks' one, and Doris' two. */
    public enum Function {
        FILES,
        S3,
        LOCAL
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
