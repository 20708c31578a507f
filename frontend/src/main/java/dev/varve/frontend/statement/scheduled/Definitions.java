package dev.varve.frontend.statement.scheduled;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.Timetable;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.catalog.userjob.UserJobs;
import dev.varve.frontend.statement.Request;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the statements that define scheduled SQL share. All of it has one set of names in each database, however it was spelled. */
record Definitions(Catalog catalog, Times times, Bodies bodies) {
    /** Of those that have not ended, and again of those that are kept for their history. */
    private static final int MOST = 1000;

    private static final int LONGEST_COMMENT = 2048;

    /** Returns the database in which the account may have this name. */
    static String authorize(TableName name, Request request) {
        String database = CatalogView.writable(request.view().databaseOf(name));
        request.view().access().require(Privilege.EVENT, new Level(database, null));
        Names.check(name.name(), "event", ErrorCode.WRONG_ROUTINE_NAME);
        return database;
    }

    static VarveException taken(String name) {
        return ErrorCode.JOB_EXISTS.error("Event '" + name + "' already exists");
    }

    static String checked(String comment) {
        if (comment.length() > LONGEST_COMMENT) {
            throw ErrorCode.INVALID.error("The comment of scheduled SQL can have " + LONGEST_COMMENT + " characters");
        }
        return comment;
    }

    /** An only run stays due though its time has passed. */
    static @Nullable Instant firstRun(Timetable timetable, Request request) {
        return timetable.every() == null
                ? timetable.starts()
                : timetable.firstFrom(Times.now(request), request.planning().zone());
    }

    ScheduledSql task(
            List<String> statements, Timetable timetable, boolean preserved, String comment, Request request) {
        return new ScheduledSql(
                bodies.of(statements, request),
                timetable,
                preserved,
                checked(comment),
                request.planning().now(),
                ScheduledSql.Progress.NONE.dueAt(firstRun(timetable, request)));
    }

    /** Returns false if the name is taken. */
    boolean create(String database, String name, UserJob.Owner owner, ScheduledSql sql, boolean enabled) {
        return catalog.commit(editor -> {
            long databaseId = editor.snapshot().database(database).id();
            UserJobs jobs = editor.jobs().current();
            Map<Boolean, List<UserJob>> byEnd = jobs.ofKind(ScheduledSql.class)
                    .collect(Collectors.partitioningBy(job -> job.state() == UserJob.State.STOPPED));
            List<UserJob> ended = byEnd.getOrDefault(true, List.of());
            if (jobs.named(ScheduledSql.class, databaseId, name).isPresent()) {
                return false;
            } else if (byEnd.getOrDefault(false, List.of()).size() >= MOST) {
                throw ErrorCode.OUT_OF_RESOURCES.error("Too many events, jobs and tasks: the limit is " + MOST);
            }
            ended.subList(0, Math.max(0, ended.size() - MOST))
                    .forEach(job -> editor.jobs().delete(job.id()));
            UserJob job = UserJob.begin(editor.reserveId(), databaseId, name, owner, editor.now(), sql);
            editor.jobs()
                    .put(job.advanced(
                            enabled
                                    ? sql.settled(job.status(), editor.now())
                                    : new UserJob.Status(UserJob.State.PAUSED, editor.now(), ""),
                            sql));
            return true;
        });
    }
}
