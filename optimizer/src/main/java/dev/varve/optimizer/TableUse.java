package dev.varve.optimizer;

import dev.varve.optimizer.statement.AccountName;
import org.jspecify.annotations.Nullable;

/**
 * A table or view that a query reads, and on whose authority.
 *
 * @param definer of the view that reads it; null for the connection's own account
 */
public record TableUse(
        String database, String name, @Nullable AccountName definer) {}
