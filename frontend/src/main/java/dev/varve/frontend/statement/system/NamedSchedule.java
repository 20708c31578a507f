package dev.varve.frontend.statement.system;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.JobNote.Run;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.Timetable;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Secrets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scheduled SQL in a live database. As in MySQL, whoever has the EVENT privilege there sees it. */
public record NamedSchedule(UserJob job, Database database, SortedMap<Long, JobNote> notes) {
    /** Oldest first, with those that have ended and are kept for their history. */
    public static Stream<NamedSchedule> all(CatalogState state, Access access) {
        return state.jobs()
                .ofKind(ScheduledSql.class)
                .flatMap(job -> state.snapshot().findDatabase(job.databaseId()).stream()
                        .filter(database -> access.has(Privilege.EVENT, new Level(database.name(), null)))
                        .map(database ->
                                new NamedSchedule(job, database, state.jobs().notesOf(job.id()))));
    }

    /** One that has not ended. */
    public static Optional<NamedSchedule> find(TableName name, CatalogState state, CatalogView view) {
        String database = view.databaseOf(name);
        view.access().require(Privilege.EVENT, new Level(database, null));
        return all(state, view.access())
                .filter(each -> each.isLive()
                        && each.database.name().equals(database)
                        && each.job.name().equalsIgnoreCase(name.name()))
                .findFirst();
    }

    public static VarveException unknown(TableName name) {
        return ErrorCode.UNKNOWN_JOB.error("Unknown event '" + name.name() + "'");
    }

    public boolean isLive() {
        return job.state() != UserJob.State.STOPPED;
    }

    public ScheduledSql sql() {
        return (ScheduledSql) job.task();
    }

    Optional<Run> lastRun() {
        return notes.isEmpty() ? Optional.empty() : Optional.ofNullable((Run) notes.get(notes.lastKey()));
    }

    String definer() {
        return job.owner().account().user() + "@" + job.owner().account().host();
    }

    String definition() {
        return text(sql().body().statements());
    }

    /** As it follows DO, without secrets. */
    static String text(List<String> statements) {
        return Secrets.hiddenInFileCalls(
                statements.size() == 1
                        ? statements.get(0)
                        : statements.stream()
                                .map(each -> "  " + each + ";\n")
                                .collect(Collectors.joining("", "BEGIN\n", "END")));
    }

    /** A time in quotes, in the zone in which the timetable was written. */
    String literal(Instant time) {
        return "'"
                + ValueText.of(
                        Value.of(LocalDateTime.ofInstant(time, job.owner().zone()))) + "'";
    }

    /** As it follows ON SCHEDULE. */
    String schedule() {
        Timetable timetable = sql().timetable();
        Timetable.Period every = timetable.every();
        return every == null
                ? "AT " + literal(timetable.starts())
                : "EVERY " + every.amount() + " " + every.unit() + " STARTS " + literal(timetable.starts())
                        + (timetable.ends() == null ? "" : " ENDS " + literal(timetable.ends()));
    }
}
