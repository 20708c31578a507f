package dev.varve.frontend.statement.system;

import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.Timetable;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.ddl.DdlPrinter;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The listings of scheduled SQL with MySQL's columns. An event's timetable and last run show in its own time zone. */
public record EventTables(Request request) {
    MemoryTable events() {
        TableBuilder<NamedSchedule> table = new TableBuilder<NamedSchedule>()
                .always("def", "EVENT_CATALOG")
                .text("EVENT_SCHEMA", each -> each.database().name())
                .text("EVENT_NAME", each -> each.job().name())
                .text("DEFINER", NamedSchedule::definer)
                .text("TIME_ZONE", each -> each.job().owner().timeZone())
                .always("SQL", "EVENT_BODY")
                .longText("EVENT_DEFINITION", NamedSchedule::definition);
        kind(table, "EVENT_TYPE", "EXECUTE_AT", "INTERVAL_VALUE", "INTERVAL_FIELD")
                .text("SQL_MODE", each -> each.sql().body().sqlMode());
        span(table, "STARTS", "ENDS", "STATUS")
                .text("ON_COMPLETION", EventTables::completion)
                .time("CREATED", request.planning().zone(), each -> each.job().created())
                .time("LAST_ALTERED", request.planning().zone(), each -> each.sql()
                        .altered());
        ownTime(table, "LAST_EXECUTED", each -> each.lastRun()
                        .map(JobNote.Run::began)
                        .orElse(null))
                .text("EVENT_COMMENT", each -> each.sql().comment())
                .number("ORIGINATOR", each -> 1);
        return environment(table, "CHARACTER_SET_CLIENT", "COLLATION_CONNECTION", "DATABASE_COLLATION")
                .build(live());
    }

    public MemoryTable shown(Predicate<NamedSchedule> wanted) {
        TableBuilder<NamedSchedule> table = new TableBuilder<NamedSchedule>()
                .text("Db", each -> each.database().name())
                .text("Name", each -> each.job().name())
                .text("Definer", NamedSchedule::definer)
                .text("Time zone", each -> each.job().owner().timeZone());
        kind(table, "Type", "Execute at", "Interval value", "Interval field");
        span(table, "Starts", "Ends", "Status").number("Originator", each -> 1);
        return environment(table, "character_set_client", "collation_connection", "Database Collation")
                .build(live().filter(wanted)
                        .sorted(Comparator.comparing(each -> each.job().name(), String.CASE_INSENSITIVE_ORDER)));
    }

    public MemoryTable definition(NamedSchedule event) {
        TableBuilder<NamedSchedule> table = new TableBuilder<NamedSchedule>()
                .text("Event", each -> each.job().name())
                .text("sql_mode", each -> each.sql().body().sqlMode())
                .text("time_zone", each -> each.job().owner().timeZone())
                .longText("Create Event", this::createStatement);
        return environment(table, "character_set_client", "collation_connection", "Database Collation")
                .build(Stream.of(event));
    }

    /** In MySQL's layout, in which mysqldump replaces parts. A dump has no other place for the dialect than the body. */
    private String createStatement(NamedSchedule event) {
        SqlDialect dialect = event.job().owner().dialect();
        String setDialect = "SET " + SystemVariable.DIALECT + " = ";
        List<String> statements = new ArrayList<>(event.sql().body().statements());
        if ((dialect != SqlDialect.MYSQL || dialect != request.view().state().dialect())
                && statements.stream().limit(1).noneMatch(first -> first.startsWith(setDialect))) {
            statements.add(0, setDialect + DdlPrinter.string(dialect.name().toLowerCase(Locale.ROOT)));
        }
        return "CREATE DEFINER=" + Names.quoted(event.job().owner().account()) + " EVENT "
                + Names.quoted(event.job().name())
                + " ON SCHEDULE " + event.schedule() + " ON COMPLETION " + completion(event)
                + (isEnabled(event) ? " ENABLE" : " DISABLE")
                + (event.sql().comment().isEmpty()
                        ? ""
                        : " COMMENT " + DdlPrinter.string(event.sql().comment())) + " DO "
                + NamedSchedule.text(statements);
    }

    private Stream<NamedSchedule> live() {
        return NamedSchedule.all(request.view().state(), request.view().access())
                .filter(NamedSchedule::isLive);
    }

    private static boolean isEnabled(NamedSchedule event) {
        return event.job().state() == UserJob.State.RUNNING;
    }

    private static String completion(NamedSchedule event) {
        return event.sql().preserved() ? "PRESERVE" : "NOT PRESERVE";
    }

    private static Optional<Timetable.Period> every(NamedSchedule event) {
        return Optional.ofNullable(event.sql().timetable().every());
    }

    private static TableBuilder<NamedSchedule> kind(
            TableBuilder<NamedSchedule> table, String type, String at, String amount, String unit) {
        table.text(type, each -> every(each).isEmpty() ? "ONE TIME" : "RECURRING");
        return ownTime(
                        table,
                        at,
                        each -> every(each).isEmpty() ? each.sql().timetable().starts() : null)
                .text(amount, each -> every(each).map(Timetable.Period::amount).orElse(null))
                .text(
                        unit,
                        each -> every(each).map(period -> period.unit().name()).orElse(null));
    }

    private static TableBuilder<NamedSchedule> span(
            TableBuilder<NamedSchedule> table, String starts, String ends, String status) {
        ownTime(
                table,
                starts,
                each -> every(each).isEmpty() ? null : each.sql().timetable().starts());
        return ownTime(table, ends, each -> each.sql().timetable().ends())
                .text(status, each -> isEnabled(each) ? "ENABLED" : "DISABLED");
    }

    private static TableBuilder<NamedSchedule> environment(
            TableBuilder<NamedSchedule> table, String client, String connection, String database) {
        return table.always(Charsets.CHARSET, client)
                .text(connection, each -> each.sql().body().collation())
                .text(database, each -> each.database().collation().sql());
    }

    private static TableBuilder<NamedSchedule> ownTime(
            TableBuilder<NamedSchedule> table, String name, TableBuilder.Cell<NamedSchedule, Instant> cell) {
        return table.time(name, ZoneOffset.UTC, each -> Optional.ofNullable(cell.of(each))
                .map(time ->
                        LocalDateTime.ofInstant(time, each.job().owner().zone()).toInstant(ZoneOffset.UTC))
                .orElse(null));
    }
}
