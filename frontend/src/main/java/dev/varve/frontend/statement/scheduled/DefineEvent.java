package dev.varve.frontend.statement.scheduled;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Words;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.Timetable;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.system.NamedSchedule;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL's CREATE EVENT and ALTER EVENT. A clause that was left out is null. */
record DefineEvent(
        boolean alters,
        @Nullable AccountName definer,
        boolean ifNotExists,
        TableName event,
        @Nullable WrittenSchedule schedule,
        @Nullable Boolean preserved,
        @Nullable TableName renamed,
        @Nullable Boolean enabled,
        @Nullable String comment,
        @Nullable List<String> body)
        implements Command {
    static final List<Syntax<DefineEvent>> SYNTAX = Stream.of("CREATE", "ALTER")
            .flatMap(verb -> Stream.of(
                    new Syntax<>(DefineEvent.class, List.of(verb, "EVENT"), in -> read(in, verb.equals("ALTER"), null)),
                    new Syntax<>(DefineEvent.class, List.of(verb, "DEFINER", "EVENT"), in -> {
                        in.expect("DEFINER", "=");
                        AccountName definer = in.accountOrCurrent();
                        in.expect("EVENT");
                        return read(in, verb.equals("ALTER"), definer);
                    })))
            .toList();

    private static final String PAST = "Event execution time is in the past";

    private static DefineEvent read(Words in, boolean alters, @Nullable AccountName definer) {
        boolean ifNotExists = !alters && in.accept("IF", "NOT", "EXISTS");
        TableName event = in.tableName();
        if (alters && in.atStatementEnd()) {
            in.expect("DO");
        }
        return new DefineEvent(
                alters,
                definer,
                ifNotExists,
                event,
                has(in, alters, "ON", "SCHEDULE") ? WrittenSchedule.read(in) : null,
                in.accept("ON", "COMPLETION", "PRESERVE")
                        ? Boolean.TRUE
                        : in.accept("ON", "COMPLETION", "NOT", "PRESERVE") ? Boolean.FALSE : null,
                alters && in.accept("RENAME", "TO") ? in.tableName() : null,
                in.accept("ENABLE") ? Boolean.TRUE : disables(in) ? Boolean.FALSE : null,
                in.accept("COMMENT") ? in.string() : null,
                has(in, alters, "DO") ? Bodies.read(in) : null);
    }

    private static boolean disables(Words in) {
        return in.accept("DISABLE", "ON", "REPLICA") || in.accept("DISABLE", "ON", "SLAVE") || in.accept("DISABLE");
    }

    private static boolean has(Words in, boolean optional, String... clause) {
        if (!optional) {
            in.expect(clause);
        }
        return !optional || in.accept(clause);
    }

    static ControlHandler<DefineEvent> handler(Definitions definitions) {
        return (statement, scope) -> {
            Request request = scope.beforeDefinition();
            String database = Definitions.authorize(statement.event, request);
            if (statement.alters) {
                statement.alter(database, request, definitions);
            } else {
                statement.create(database, request, definitions);
            }
        };
    }

    /** As in MySQL, ALTER too makes its sender the definer. Otherwise it could give any statement to another's privileges. */
    private AccountName account(Request request) {
        Access access = request.view().access();
        if (definer != null && !definer.equals(access.name())) {
            access.require(Privilege.SUPER);
            if (access.accounts().find(definer).isEmpty()) {
                note(
                        request,
                        ErrorCode.UNKNOWN_DEFINER.error(
                                "The user specified as a definer (" + definer + ") does not exist"));
            }
        }
        return requireNonNullElse(definer, access.name());
    }

    private void create(String database, Request request, Definitions definitions) {
        UserJob.Owner owner = new UserJob.Owner(
                account(request),
                request.asOwner().timeZone(),
                request.asOwner().dialect());
        request.view().snapshot().database(database);
        ScheduledSql sql = definitions.task(
                requireNonNull(body),
                definitions.times().of(requireNonNull(schedule), false, request),
                requireNonNullElse(preserved, false),
                requireNonNullElse(comment, ""),
                request);
        boolean over = sql.timetable().isOver(Times.now(request));
        if (over
                && !sql.preserved()
                && NamedSchedule.find(event, request.view().state(), request.view())
                        .isEmpty()) {
            note(
                    request,
                    ErrorCode.EVENT_DROPPED_AS_PAST.error(
                            PAST
                                    + " and ON COMPLETION NOT PRESERVE is set. The event was dropped immediately after creation."));
        } else if (!definitions.create(
                database, event.name(), owner, sql, requireNonNullElse(enabled, true) && !over)) {
            request.warnings().failUnless(ifNotExists, Definitions.taken(event.name()));
        } else if (over && requireNonNullElse(enabled, true)) {
            noteDisabled(request);
        }
    }

    /** A run in progress goes on. A new schedule takes the connection's time zone, and a new body its dialect. */
    private void alter(String database, Request request, Definitions definitions) {
        AccountName account = account(request);
        TableName name = requireNonNullElse(renamed, event);
        String home = renamed == null ? database : Definitions.authorize(renamed, request);
        if (renamed != null && home.equals(database) && renamed.name().equalsIgnoreCase(event.name())) {
            throw ErrorCode.SAME_EVENT_NAME.error("Same old and new event name");
        }
        Timetable timetable = schedule == null ? null : definitions.times().of(schedule, false, request);
        ScheduledSql.Body statements =
                body == null ? null : definitions.bodies().of(body, request);
        boolean over = timetable != null && timetable.isOver(Times.now(request));
        definitions.catalog().change(editor -> {
            UserJob old = NamedSchedule.find(event, editor.state(), request.view())
                    .orElseThrow(() -> NamedSchedule.unknown(event))
                    .job();
            long homeId = editor.snapshot().database(home).id();
            if (renamed != null
                    && editor.jobs()
                            .current()
                            .named(ScheduledSql.class, homeId, name.name())
                            .isPresent()) {
                throw Definitions.taken(name.name());
            }
            UserJob.Owner owner = new UserJob.Owner(
                    account,
                    (timetable == null ? old.owner() : request.asOwner()).timeZone(),
                    (body == null ? old.owner() : request.asOwner()).dialect());
            ScheduledSql sql = altered((ScheduledSql) old.task(), timetable, statements, request);
            if (over && !sql.preserved()) {
                throw ErrorCode.EVENT_MOVED_TO_PAST.error(
                        PAST
                                + " and ON COMPLETION NOT PRESERVE is set. The event was not changed. Specify a time in the future.");
            }
            boolean runs = !over && requireNonNullElse(enabled, old.state() == UserJob.State.RUNNING);
            ScheduledSql next =
                    runs && old.state() != UserJob.State.RUNNING ? sql.resumed(editor.now(), owner.zone()) : sql;
            UserJob.Status status =
                    new UserJob.Status(runs ? UserJob.State.RUNNING : UserJob.State.PAUSED, editor.now(), "");
            editor.jobs()
                    .put(old.as(homeId, renamed == null ? old.name() : name.name(), owner)
                            .advanced(runs ? next.settled(status, editor.now()) : status, next));
        });
        if (over) {
            noteDisabled(request);
        }
    }

    /** The same timetable again repeats no run. */
    private ScheduledSql altered(
            ScheduledSql old, @Nullable Timetable timetable, ScheduledSql.@Nullable Body statements, Request request) {
        return new ScheduledSql(
                requireNonNullElse(statements, old.body()),
                requireNonNullElse(timetable, old.timetable()),
                requireNonNullElse(preserved, old.preserved()),
                Definitions.checked(requireNonNullElse(comment, old.comment())),
                request.planning().now(),
                timetable == null || timetable.equals(old.timetable())
                        ? old.progress()
                        : old.progress().dueAt(Definitions.firstRun(timetable, request)));
    }

    private static void noteDisabled(Request request) {
        note(request, ErrorCode.EVENT_DISABLED_AS_PAST.error(PAST + ". Event has been disabled"));
    }

    private static void note(Request request, VarveException note) {
        request.warnings().failUnless(true, note);
    }
}
