package dev.varve.frontend.statement.system;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import java.util.stream.Stream;

/** A routine load in a live database, with the names that its database and table have now. */
public record ListedLoad(UserJob job, String database, String table) {
    /** Those that an account may see: its own, and those of the tables that it may read or load. */
    public static Stream<ListedLoad> all(CatalogState state, Access access) {
        return state.jobs()
                .ofKind(RoutineLoad.class)
                .flatMap(job -> state.snapshot().findDatabase(job.databaseId()).stream()
                        .map(database -> {
                            RoutineLoad load = (RoutineLoad) job.task();
                            return new ListedLoad(
                                    job,
                                    database.name(),
                                    load.target(state.snapshot(), database.name())
                                            .map(Table::name)
                                            .orElse(load.table()));
                        }))
                .filter(each -> each.isOwnedBy(access)
                        || each.allows(access, Privilege.INSERT)
                        || each.allows(access, Privilege.SELECT));
    }

    /** One that has not been stopped. */
    public static ListedLoad named(TableName name, CatalogState state, CatalogView view) {
        String database = view.databaseOf(name);
        return all(state, view.access())
                .filter(each -> each.is(database, name.name()) && each.job.state() != UserJob.State.STOPPED)
                .findFirst()
                .orElseThrow(() -> unknown(database, name.name()));
    }

    public static VarveException unknown(String database, String name) {
        return ErrorCode.UNKNOWN_JOB.error("Unknown routine load '" + database + "." + name + "'");
    }

    public boolean is(String inDatabase, String name) {
        return database.equals(inDatabase) && job.name().equalsIgnoreCase(name);
    }

    public RoutineLoad load() {
        return (RoutineLoad) job.task();
    }

    public boolean isOwnedBy(Access access) {
        return job.owner().account().equals(access.name()) || access.has(Privilege.SUPER);
    }

    public boolean allows(Access access, Privilege privilege) {
        return access.has(privilege, new Level(database, table));
    }

    /** Its bad messages are rows of the table, and its reason may quote one. */
    public boolean showsRowsTo(Access access) {
        return isOwnedBy(access) || allows(access, Privilege.SELECT);
    }
}
