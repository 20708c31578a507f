package dev.varve.optimizer;

import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Privilege;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does with a table or view, and on whose authority.
 *
 * @param column null for all of them
 * @param definer of the view that does it; null for the connection's own account
 */
public record TableUse(
        Privilege privilege,
        String database,
        String name,
        @Nullable String column,
        @Nullable AccountName definer) {
    /** No column has this name. It stands for whichever the account may use. */
    public static final String ANY_COLUMN = "";

    public TableUse(Privilege privilege, String database, String name, @Nullable AccountName definer) {
        this(privilege, database, name, null, definer);
    }

    public TableUse ofColumn(String other) {
        return new TableUse(privilege, database, name, other, definer);
    }
}
