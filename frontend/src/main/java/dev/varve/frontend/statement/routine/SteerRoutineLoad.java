package dev.varve.frontend.statement.routine;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.routine.KafkaOptions;
import dev.varve.frontend.job.routine.RoutineLoads;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.system.ListedLoad;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code PAUSE}, {@code RESUME} and {@code STOP ROUTINE LOAD FOR job}.
 *
 * @param job null for ALL those of the current database
 */
record SteerRoutineLoad(UserJob.State to, @Nullable TableName job) implements Command {
    static final List<Syntax<SteerRoutineLoad>> SYNTAX = List.of(
            one("PAUSE", UserJob.State.PAUSED),
            one("RESUME", UserJob.State.RUNNING),
            one("STOP", UserJob.State.STOPPED),
            all("PAUSE", UserJob.State.PAUSED),
            all("RESUME", UserJob.State.RUNNING));

    private static Syntax<SteerRoutineLoad> one(String verb, UserJob.State to) {
        return new Syntax<>(
                SteerRoutineLoad.class,
                List.of(verb, "ROUTINE", "LOAD", "FOR"),
                in -> new SteerRoutineLoad(to, in.tableName()));
    }

    private static Syntax<SteerRoutineLoad> all(String verb, UserJob.State to) {
        return new Syntax<>(
                SteerRoutineLoad.class, List.of(verb, "ALL", "ROUTINE", "LOAD"), in -> new SteerRoutineLoad(to, null));
    }

    static ControlHandler<SteerRoutineLoad> handler(Catalog catalog) {
        return (statement, scope) -> {
            CatalogView view = scope.beforeDefinition().view();
            catalog.change(editor ->
                    statement.chosen(editor.state(), view).forEach(each -> statement.apply(each, editor, view)));
        };
    }

    private List<ListedLoad> chosen(CatalogState state, CatalogView view) {
        if (job != null) {
            return List.of(ListedLoad.named(job, state, view));
        }
        String database = view.databaseOr(null);
        return ListedLoad.all(state, view.access())
                .filter(each -> each.database().equals(database) && each.job().state() != UserJob.State.STOPPED)
                .toList();
    }

    private void apply(ListedLoad listed, CatalogEditor editor, CatalogView view) {
        if (!listed.isOwnedBy(view.access())) {
            RoutineLoads.authorize(view);
            view.require(new TableName(listed.database(), listed.table()), Privilege.INSERT);
        }
        RoutineLoad load = listed.load();
        if (listed.job().state() == to) {
            return;
        } else if (to == UserJob.State.RUNNING) {
            // If its table was dropped, it takes the one that now has the name.
            load = load.with(
                    load.target(editor.snapshot(), listed.database())
                            .orElseGet(() -> editor.snapshot().table(listed.database(), listed.table())),
                    load.progress().withNewWindow());
        } else if (to == UserJob.State.STOPPED) {
            load = new RoutineLoad(
                    load.tableId(),
                    load.table(),
                    load.clauses(),
                    load.properties(),
                    load.source().stream().map(KafkaOptions::masked).toList(),
                    load.comment(),
                    load.progress());
        }
        String reason = to == UserJob.State.RUNNING
                ? ""
                : (to == UserJob.State.PAUSED ? "Paused by " : "Stopped by ") + view.account();
        editor.jobs().put(listed.job().revised(new UserJob.Status(to, editor.now(), reason), load));
    }
}
