package dev.varve.optimizer.parse;

import dev.varve.optimizer.statement.Insert;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ON DUPLICATE KEY UPDATE.
 *
 * @param alias of the inserted row; null if it has none
 * @param columnAliases for the columns that the statement gives; empty if they go by their own names
 */
public record ParsedUpdate(
        List<ParsedChange.Item> assignments, @Nullable String alias, List<String> columnAliases)
        implements Insert.Update {
    /** The table of a name in {@code VALUES(column)}. No statement can write it. */
    public static final String INSERTED = "VALUES\0";
}
