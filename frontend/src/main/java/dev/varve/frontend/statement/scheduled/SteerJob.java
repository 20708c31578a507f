package dev.varve.frontend.statement.scheduled;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Words;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.system.NamedSchedule;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Privilege;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Doris' PAUSE, RESUME and DROP JOB and CANCEL TASK, and StarRocks' ALTER and DROP TASK. Their names hold for the whole server, so one
 * without a database is sought in the current database, and then in all. Unlike ALTER EVENT, they leave the owner as it is.
 */
record SteerJob(Action action, boolean ifExists, Target target) implements Command {
    static final List<Syntax<SteerJob>> SYNTAX = List.of(
            syntax("PAUSE", "JOB", in -> new SteerJob(Action.PAUSE, false, where(in))),
            syntax("RESUME", "JOB", in -> new SteerJob(Action.RESUME, false, where(in))),
            syntax("DROP", "JOB", in -> new SteerJob(Action.DROP, in.accept("IF", "EXISTS"), where(in))),
            syntax("CANCEL", "TASK", in -> new SteerJob(Action.CANCEL, false, where(in))),
            syntax("DROP", "TASK", in -> {
                SteerJob drop =
                        new SteerJob(Action.DROP, in.accept("IF", "EXISTS"), new Target(in.tableName(), null, null));
                in.accept("FORCE");
                return drop;
            }),
            syntax("ALTER", "TASK", SteerJob::alterTask));

    enum Action {
        PAUSE,
        RESUME,
        DROP,
        CANCEL
    }

    /** It has a name or an id. */
    record Target(
            @Nullable TableName name,
            @Nullable Long id,
            @Nullable Long run) {
        boolean matches(NamedSchedule each) {
            return name == null
                    ? Objects.equals(id, each.job().id())
                    : each.job().name().equalsIgnoreCase(name.name())
                            && (name.database() == null
                                    || name.database().equals(each.database().name()));
        }

        @Override
        public String toString() {
            return name == null ? String.valueOf(id) : "'" + name.name() + "'";
        }
    }

    private static Syntax<SteerJob> syntax(String verb, String noun, Function<Words, SteerJob> rest) {
        return new Syntax<>(SteerJob.class, List.of(verb, noun), rest);
    }

    private static Target where(Words in) {
        in.expect("WHERE");
        Long id = in.accept("JOBID", "=") ? in.unsignedLong() : null;
        if (id == null) {
            in.expect("JOBNAME", "=");
        }
        return new Target(
                id == null ? new TableName(null, in.string()) : null,
                id,
                in.accept("AND", "TASKID", "=") ? in.unsignedLong() : null);
    }

    private static SteerJob alterTask(Words in) {
        boolean ifExists = in.accept("IF", "EXISTS");
        Target target = new Target(in.tableName(), null, null);
        if (in.accept("SUSPEND")) {
            return new SteerJob(Action.PAUSE, ifExists, target);
        } else if (in.at("SET")) {
            throw VarveException.notSupported("ALTER TASK ... SET; use ALTER EVENT");
        }
        in.expect("RESUME");
        return new SteerJob(Action.RESUME, ifExists, target);
    }

    static ControlHandler<SteerJob> handler(Catalog catalog) {
        return (statement, scope) -> {
            Request request = scope.beforeDefinition();
            String current = scope.connection().state().database();
            catalog.change(editor -> statement
                    .find(editor.state(), request.view().access(), current)
                    .ifPresentOrElse(
                            found -> statement.apply(
                                    found, editor, request.view().access()),
                            () -> request.warnings()
                                    .failUnless(
                                            statement.ifExists,
                                            ErrorCode.UNKNOWN_JOB.error("Unknown job or task " + statement.target))));
        };
    }

    /** Of several in one database, all but one have ended, and that one is meant. */
    private Optional<NamedSchedule> find(CatalogState state, Access access, @Nullable String current) {
        List<NamedSchedule> all =
                NamedSchedule.all(state, access).filter(target::matches).toList();
        List<NamedSchedule> near = all.stream()
                .filter(each -> each.database().name().equals(current))
                .toList();
        if (near.isEmpty()
                && all.stream().map(each -> each.database().id()).distinct().count() > 1) {
            throw ErrorCode.INVALID.error(
                    "Several databases have a job or task named " + target + "; choose one with USE");
        }
        return (near.isEmpty() ? all : near)
                .stream().max(Comparator.comparing(NamedSchedule::isLive).thenComparing(each -> each.job()
                        .id()));
    }

    private void apply(NamedSchedule found, CatalogEditor editor, Access access) {
        UserJob job = found.job();
        ScheduledSql sql = found.sql();
        if (target.run() != null && action != Action.CANCEL) {
            throw ErrorCode.INVALID.error("Only CANCEL TASK takes a taskId");
        } else if (action == Action.DROP) {
            editor.jobs().delete(job.id());
        } else if (action == Action.CANCEL) {
            if (!sql.progress().running()
                    || (target.run() != null
                            && !target.run().equals(found.notes().lastKey()))) {
                throw ErrorCode.INVALID.error("The job " + target + " has no such run in progress");
            }
            editor.jobs().put(job.revised(job.status(), sql));
        } else if (sql.isFinished()) {
            throw ErrorCode.INVALID.error("The job or task " + target + " has finished");
        } else if (action == Action.PAUSE) {
            editor.jobs().put(job.revised(new UserJob.Status(UserJob.State.PAUSED, editor.now(), ""), sql));
        } else if (job.state() == UserJob.State.PAUSED) {
            // It sets statements going with another's privileges.
            if (!job.owner().account().equals(access.name())) {
                access.require(Privilege.SUPER);
            }
            ScheduledSql next = sql.resumed(editor.now(), job.owner().zone());
            editor.jobs()
                    .put(job.advanced(
                            next.settled(new UserJob.Status(UserJob.State.RUNNING, editor.now(), ""), editor.now()),
                            next));
        }
    }
}
