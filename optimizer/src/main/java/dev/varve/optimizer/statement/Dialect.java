package dev.varve.optimizer.statement;

import dev.varve.api.type.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * How delimited text is written. A byte that is not used is {@link #NONE}.
 *
 * @param lineStart unless it is empty, what comes before a record; all else between records is skipped
 * @param lineEnd null for a line feed, with or without a carriage return before it
 * @param mySql whether an escape gives letters such as n their meanings, and a bare NULL is NULL where there are quotes
 */
public record Dialect(
        ByteString fieldEnd, ByteString lineStart, @Nullable ByteString lineEnd, int quote, int escape, boolean mySql) {
    public static final int NONE = -1;
}
