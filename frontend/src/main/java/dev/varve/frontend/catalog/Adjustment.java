package dev.varve.frontend.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A change to the running server, which all frontends make. It lasts until the last of them stops.
 *
 * @param value null for a variable's NULL
 */
public record Adjustment(Kind kind, String name, @Nullable String value) {
    public enum Kind {
        VARIABLE,
        SETTING,
        PAUSE
    }
}
