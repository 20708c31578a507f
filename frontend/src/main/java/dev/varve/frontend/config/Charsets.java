package dev.varve.frontend.config;

import dev.varve.api.VarveException;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Varve has one character set, UTF-8, and compares strings as bytes. */
public final class Charsets {
    public static final String CHARSET = "utf8mb4";
    public static final String COLLATION = "utf8mb4_0900_bin";

    private static final Set<String> UTF8 = Set.of(CHARSET, "utf8mb3", "utf8");

    private Charsets() {}

    /** Refuses other character sets, and warns of a collation that would compare differently. */
    public static void check(@Nullable String charset, @Nullable String collation, Consumer<String> warnings) {
        if (charset != null && !UTF8.contains(charset.toLowerCase(Locale.ROOT))) {
            throw VarveException.notSupported("the character set " + charset);
        }
        if (collation != null) {
            String name = collation.toLowerCase(Locale.ROOT);
            if (UTF8.stream().noneMatch(prefix -> name.startsWith(prefix + "_"))) {
                throw VarveException.notSupported("the collation " + collation);
            }
            if (!name.endsWith("_bin")) {
                warnings.accept("The collation '" + collation + "' has no effect: Varve compares strings as bytes");
            }
        }
    }
}
