package dev.varve.frontend.statement.system;

import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.base.history.SchemaChanges;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.statement.Privilege;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** SHOW ALTER TABLE COLUMN, with the columns of Doris and StarRocks, for the tables that the account may alter. */
final class SchemaChangeListing {
    private SchemaChangeListing() {}

    static MemoryTable of(SchemaChanges changes, @Nullable String named, Request request) {
        Access access = request.view().access();
        String database = request.view().databaseOr(named);
        access.requireSight(database);
        String found = request.view().snapshot().database(database).name();
        ZoneId zone = request.planning().zone();
        return new TableBuilder<SchemaChanges.Report>()
                .number("JobId", SchemaChanges.Report::id)
                .text("TableName", SchemaChanges.Report::table)
                .time("CreateTime", zone, SchemaChanges.Report::start)
                .time("FinishTime", zone, SchemaChanges.Report::end)
                .text("IndexName", SchemaChanges.Report::table)
                .number("IndexId", SchemaChanges.Report::newId)
                .number("OriginIndexId", SchemaChanges.Report::oldId)
                .text("SchemaVersion", change -> change.schemaVersion() + ":0")
                .number("TransactionId", change -> -1)
                .text("State", change -> change.state().name())
                .text("Msg", change -> message(change, access))
                .text(
                        "Progress",
                        change -> change.end() != null ? null : change.copiedRows() + "/" + change.expectedRows())
                .number("Timeout", change -> null)
                .build(changes.all().stream()
                        .filter(change -> change.database().equals(found) && has(Privilege.ALTER, change, access)));
    }

    /** An error may quote a row. */
    private static String message(SchemaChanges.Report change, Access access) {
        Operation.Failure failure = change.failure();
        return failure == null
                ? ""
                : has(Privilege.SELECT, change, access)
                        ? failure.message()
                        : "Error " + failure.code().number();
    }

    private static boolean has(Privilege privilege, SchemaChanges.Report change, Access access) {
        return access.has(privilege, new Level(change.database(), change.table()));
    }
}
