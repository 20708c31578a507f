package dev.varve.frontend.base.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records who signed in, and who changed a definition, an account or the server.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A statement's first line is synced before the statement runs, so no change lacks one, whatever is killed.
 *   <li>Sign-ins have files of their own, and a minute adds a bounded number of lines to them. So a stranger can neither fill the disk
 *       quickly nor push statements out of sight.
 *   <li>A line that cannot be written goes to the server's log. The statement runs, since it may be the one that frees the disk.
 * </ul>
 */
public final class AuditLog {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
    private static final Duration WINDOW = Duration.ofMinutes(1);
    private static final int MOST_KINDS_OF_FAILURE = 100;
    private static final int LONGEST_USER = 64;
    private static final String OTHERS = "(others)";
    private static final int MOST_LISTED = 10_000;
    private static final int MOST_CHARACTERS_LISTED = 16 << 20;

    /** The newest entries, oldest first. */
    public record Newest(List<AuditEntry> entries, boolean whole) {}

    private record Folder(AuditFiles signIns, AuditFiles statements) {}

    private record SignIn(
            String user,
            String host,
            AuditEntry.Via via,
            @Nullable Integer errorCode) {
        AuditEntry entry(Instant time, long connectionId, long count) {
            return new AuditEntry(
                    time,
                    AuditEntry.Event.SIGN_IN,
                    errorCode == null ? AuditEntry.Outcome.SUCCEEDED : AuditEntry.Outcome.FAILED,
                    user,
                    host,
                    via,
                    connectionId,
                    null,
                    null,
                    null,
                    errorCode,
                    count);
        }
    }

    private final Clock clock;
    private final Settings settings;
    private volatile @Nullable Folder folder;

    // Guarded by this.
    private final Map<SignIn, Long> repeats = new LinkedHashMap<>();
    private int kindsOfFailure;
    private Instant windowStart;

    AuditLog(Clock clock, Settings settings) {
        this.clock = clock;
        this.settings = settings;
        this.windowStart = clock.instant();
    }

    /** Until this is called, nothing is recorded. */
    public void keepIn(Path path) {
        folder = new Folder(new AuditFiles(path, "sign-ins"), new AuditFiles(path, "statements"));
    }

    /** A statement that has begun. */
    public final class Change {
        private final AuditEntry started;

        private Change(AuditEntry started) {
            this.started = started;
        }

        public void end(@Nullable VarveException failure) {
            write(
                    failure == null
                            ? started.at(now(), AuditEntry.Outcome.SUCCEEDED, null, 1)
                            : started.at(
                                    now(),
                                    AuditEntry.Outcome.FAILED,
                                    failure.code().number(),
                                    1));
        }
    }

    public Change begin(Operation operation, String statement) {
        Operation.Origin origin = operation.origin();
        AuditEntry started = new AuditEntry(
                now(),
                AuditEntry.Event.STATEMENT,
                AuditEntry.Outcome.STARTED,
                origin.account().user(),
                origin.host(),
                null,
                origin.connectionId(),
                operation.id(),
                origin.database(),
                statement,
                null,
                1);
        write(started);
        return new Change(started);
    }

    /** The first of its kind in a minute is written at once, and its repeats as one line when the minute is over. */
    public synchronized void signIn(
            String user, String host, AuditEntry.Via via, long connectionId, @Nullable ErrorCode refusal) {
        closeWindowIfOver();
        SignIn kind = new SignIn(
                new String(
                        user.substring(0, Math.min(user.length(), LONGEST_USER)).getBytes(UTF_8), UTF_8),
                host,
                via,
                refusal == null ? null : refusal.number());
        if (refusal != null && !repeats.containsKey(kind) && ++kindsOfFailure > MOST_KINDS_OF_FAILURE) {
            repeats.merge(new SignIn(OTHERS, OTHERS, via, kind.errorCode()), 1L, Long::sum);
        } else if (repeats.putIfAbsent(kind, 0L) == null) {
            write(kind.entry(now(), connectionId, 1));
        } else {
            repeats.merge(kind, 1L, Long::sum);
        }
    }

    private synchronized void closeWindowIfOver() {
        if (Duration.between(windowStart, clock.instant()).abs().compareTo(WINDOW) >= 0) {
            closeWindow();
        }
    }

    /** Writes the repeats that have been counted so far. */
    public synchronized void closeWindow() {
        repeats.forEach((kind, count) -> {
            if (count > 0) {
                write(kind.entry(now(), 0, count));
            }
        });
        repeats.clear();
        kindsOfFailure = 0;
        windowStart = clock.instant();
    }

    /** Writes the repeats of a minute that is over, and deletes the files that are too old. */
    public void tidy() {
        closeWindowIfOver();
        Instant oldest = clock.instant().minus(Duration.ofDays(settings.get(Setting.AUDIT_KEEP_DAYS)));
        try {
            for (AuditFiles files : files()) {
                files.deleteBefore(oldest);
            }
        } catch (IOException failure) {
            throw ErrorCode.STORAGE_FAILURE.error("Cannot delete old files of the audit log: " + failure, failure);
        }
    }

    /** Each statement comes once, with its last outcome. Repeats that are not written yet come too. */
    public Newest newest() {
        List<AuditEntry> entries = new ArrayList<>();
        boolean whole = true;
        synchronized (this) {
            repeats.forEach(
                    (kind, count) -> entries.addAll(count == 0 ? List.of() : List.of(kind.entry(now(), 0, count))));
        }
        try {
            for (AuditFiles files : files()) {
                whole &= read(files, entries);
            }
        } catch (IOException failure) {
            throw ErrorCode.STORAGE_FAILURE.error("Cannot read the audit log: " + failure, failure);
        }
        Collections.reverse(entries);
        entries.sort(Comparator.comparing(AuditEntry::time));
        return new Newest(entries, whole);
    }

    private static boolean read(AuditFiles files, List<AuditEntry> into) throws IOException {
        int most = into.size() + MOST_LISTED;
        AtomicLong characters = new AtomicLong();
        Set<String> statements = new HashSet<>();
        return files.readBackwards(line -> {
            boolean fits = into.size() < most && characters.addAndGet(line.length()) <= MOST_CHARACTERS_LISTED;
            AuditEntry.parse(line)
                    .filter(entry -> fits && (entry.queryId() == null || statements.add(entry.queryId())))
                    .ifPresent(into::add);
            return fits;
        });
    }

    private List<AuditFiles> files() {
        Folder open = folder;
        return open == null ? List.of() : List.of(open.signIns(), open.statements());
    }

    private void write(AuditEntry entry) {
        Folder open = folder;
        try {
            if (open != null) {
                (entry.event() == AuditEntry.Event.SIGN_IN ? open.signIns() : open.statements())
                        .append(entry, entry.outcome() == AuditEntry.Outcome.STARTED);
            }
        } catch (IOException failure) {
            LOG.error("Cannot write the audit log ({}): {}", failure, entry.line());
        }
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }
}
