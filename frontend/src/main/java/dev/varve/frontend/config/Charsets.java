package dev.varve.frontend.config;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.optimizer.statement.Ddl;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Varve has one character set, UTF-8, and compares strings as bytes unless a table, column or expression has a collation. */
public final class Charsets {
    public static final String CHARSET = "utf8mb4";
    public static final String COLLATION = "utf8mb4_0900_bin";

    private static final Set<String> UTF8 = Set.of(CHARSET, "utf8mb3", "utf8");

    /** The character sets that a definition may name, each with MySQL's default collation. */
    private static final Map<String, Collation> USUAL = Map.of(
            CHARSET,
            Collation.UTF8MB4_0900_AI_CI,
            "utf8mb3",
            Collation.UTF8MB3_GENERAL_CI,
            "latin1",
            Collation.LATIN1_SWEDISH_CI,
            "ascii",
            Collation.ASCII_GENERAL_CI);

    private Charsets() {}

    /** The collation of a table or column. {@code inherited} is for one that names none. */
    public static Collation declared(Ddl.TextOptions text, Collation inherited, Consumer<String> warnings) {
        String name = text.collation();
        String charset = Objects.requireNonNullElse(
                        text.charset(), name == null || name.equals("binary") ? CHARSET : name.replaceFirst("_.*", ""))
                .replaceFirst("^utf8$", "utf8mb3");
        Collation usual = USUAL.get(charset);
        if (usual == null) {
            throw VarveException.notSupported("the character set " + charset);
        }
        if (charset.equals("latin1")) {
            warnings.accept("The character set latin1 has no effect: Varve stores all text as UTF-8");
        }
        if (name == null) {
            if (text.charset() != null && !inherited.ignoresCase()) {
                warnings.accept(
                        "With no COLLATE, Varve compares text as bytes. To ignore case as MySQL would, add COLLATE "
                                + usual.sql());
            }
            return text.charset() != null && inherited.ignoresCase() ? usual : inherited;
        }
        if (text.charset() != null && !name.replaceFirst("^utf8_", "utf8mb3_").startsWith(charset + "_")) {
            throw ErrorCode.COLLATION_MISMATCH.error(
                    "COLLATION '" + name + "' is not valid for CHARACTER SET '" + charset + "'");
        }
        if (name.contains("_cs")) {
            warnings.accept("The collation '" + name + "' has no effect: Varve compares such strings as bytes");
        }
        return Collation.named(name);
    }

    /** For a connection or a database: refuses other character sets, and warns of a collation that would compare differently. */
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
                warnings.accept(
                        "The collation '" + collation
                                + "' has no effect here: Varve compares strings as bytes unless their table or column declares one");
            }
        }
    }
}
