package dev.varve.frontend.statement.state;

import dev.varve.api.type.Collation;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.client.Warning;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.TemporaryTables;
import dev.varve.optimizer.statement.RoleStatement;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * What a connection remembers between statements. Immutable: a statement works with the one that it began with.
 *
 * @param userVariables by name in lower case
 */
public record SessionState(
        long connectionId,
        AccountName account,
        String host,
        @Nullable String database,
        Variables variables,
        PMap<String, TypedValue> userVariables,
        long lastRowCount,
        long foundRows,
        TemporaryTables temporaryTables,
        RoleStatement.Selection roles) {
    public String user() {
        return account.user();
    }

    public static SessionState initial(long connectionId, AccountName account, String host, Variables globals) {
        return new SessionState(
                connectionId,
                account,
                host,
                null,
                globals,
                HashTreePMap.empty(),
                -1,
                0,
                TemporaryTables.NONE,
                Accounts.DEFAULT_ROLES);
    }

    public SessionState withDatabase(@Nullable String name) {
        return new SessionState(
                connectionId,
                account,
                host,
                name,
                variables,
                userVariables,
                lastRowCount,
                foundRows,
                temporaryTables,
                roles);
    }

    public SessionState with(Variables system, PMap<String, TypedValue> own) {
        return new SessionState(
                connectionId, account, host, database, system, own, lastRowCount, foundRows, temporaryTables, roles);
    }

    public SessionState withRowCount(long rows) {
        return new SessionState(
                connectionId,
                account,
                host,
                database,
                variables,
                userVariables,
                rows,
                foundRows,
                temporaryTables,
                roles);
    }

    public SessionState withLastInsertId(long id) {
        return with(variables.with("last_insert_id", Value.of(id)).with("identity", Value.of(id)), userVariables);
    }

    public SessionState withUserVariable(String name, TypedValue value) {
        return with(variables, userVariables.plus(name.toLowerCase(Locale.ROOT), value.inVariable()));
    }

    public SessionState withCountsOf(List<Warning> warnings) {
        long errors = warnings.stream()
                .filter(warning -> warning.level() == Warning.Level.ERROR)
                .count();
        return with(
                variables
                        .with(SystemVariable.WARNING_COUNT, Value.of(warnings.size()))
                        .with(SystemVariable.ERROR_COUNT, Value.of(errors)),
                userVariables);
    }

    public Operation.Origin origin() {
        return new Operation.Origin(connectionId, account, host, database);
    }

    public SessionState withCollation(Collation connection) {
        return with(variables.withConnection(connection), userVariables);
    }

    public SessionState withFoundRows(long rows) {
        return new SessionState(
                connectionId,
                account,
                host,
                database,
                variables,
                userVariables,
                lastRowCount,
                rows,
                temporaryTables,
                roles);
    }

    public SessionState with(TemporaryTables others) {
        return new SessionState(
                connectionId,
                account,
                host,
                database,
                variables,
                userVariables,
                lastRowCount,
                foundRows,
                others,
                roles);
    }

    public SessionState with(RoleStatement.Selection active) {
        return new SessionState(
                connectionId,
                account,
                host,
                database,
                variables,
                userVariables,
                lastRowCount,
                foundRows,
                temporaryTables,
                active);
    }
}
