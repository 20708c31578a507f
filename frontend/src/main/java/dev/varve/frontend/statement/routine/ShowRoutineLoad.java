package dev.varve.frontend.statement.routine;

import dev.varve.api.VarveException;
import dev.varve.api.type.Words;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.query.ListingHandler;
import dev.varve.frontend.statement.system.ListedLoad;
import dev.varve.frontend.statement.system.RoutineTables;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Query;
import dev.varve.sql.LikePattern;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code SHOW [ALL] [CREATE] ROUTINE LOAD [FOR job | FROM database]}.
 *
 * @param all whether stopped jobs are listed too
 */
record ShowRoutineLoad(
        boolean all,
        boolean create,
        @Nullable TableName job,
        @Nullable String database,
        @Nullable String like,
        @Nullable Query tail)
        implements ListingHandler.Listing {
    static final List<Syntax<ShowRoutineLoad>> SYNTAX = Stream.of("", "ALL ", "CREATE ", "ALL CREATE ")
            .map(words -> new Syntax<>(
                    ShowRoutineLoad.class,
                    List.of(("SHOW " + words + "ROUTINE LOAD").split(" ")),
                    in -> read(in, words.contains("ALL"), words.contains("CREATE"))))
            .toList();

    private static ShowRoutineLoad read(Words in, boolean all, boolean create) {
        if (in.at("TASK")) {
            throw VarveException.notSupported(
                    "SHOW ROUTINE LOAD TASK, since a job has no tasks; use SHOW ROUTINE LOAD");
        }
        TableName job = in.accept("FOR") || create ? in.tableName() : null;
        return new ShowRoutineLoad(
                all,
                create,
                job,
                job == null && in.accept("FROM") ? in.name() : null,
                in.accept("LIKE") ? in.string() : null,
                in.showTail());
    }

    MemoryTable rows(Request request) {
        CatalogView view = request.view();
        String in = view.databaseOr(job != null ? job.database() : database);
        view.access().requireSight(in);
        view.snapshot().database(in);
        List<ListedLoad> found = ListedLoad.all(view.state(), view.access())
                .filter(each -> each.is(in, job == null ? each.job().name() : job.name())
                        && (all || each.job().state() != UserJob.State.STOPPED)
                        && (like == null
                                || new LikePattern(like, true)
                                        .matches(each.job().name())))
                .toList();
        if (job != null && found.isEmpty()) {
            throw ListedLoad.unknown(in, job.name());
        }
        return create
                ? new TableBuilder<ListedLoad>()
                        .number("JobId", each -> each.job().id())
                        .text("JobName", each -> each.job().name())
                        .longText("CreateStmt", each -> Definition.print(each.job(), each.database(), each.table()))
                        .build(found.stream())
                : new RoutineTables(request).shown(found.stream());
    }
}
