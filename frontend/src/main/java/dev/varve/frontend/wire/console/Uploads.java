package dev.varve.frontend.wire.console;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.varve.api.ErrorCode;
import dev.varve.client.load.Preview;
import dev.varve.client.read.ReadChoices;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.external.ExternalFiles;
import dev.varve.frontend.external.UploadedFile;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Privilege;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * The files that the console is receiving or previewing. A request takes its file out of {@code idle} while it works, so no two use
 * one. It puts the file back only if it succeeds and is not the load: whatever fails leaves nothing behind.
 */
public final class Uploads {
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(15);
    private static final int MOST_IDLE_FOR_AN_ACCOUNT = 2;
    private static final int MEBIBYTES_IN_ALL = 4 << 10;

    /** {@code database} and {@code table} are those that the user has in mind so far. */
    public record Start(String name, long size, String database, String table) {}

    /** {@code run} is the page's name for the statement, by which it can cancel it. */
    public record Load(String id, String run, ReadChoices reading, UploadedFile.Table table) {}

    /** The file has expired or been given up, and can be sent again. */
    public static final class Gone extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Gone() {
            super("The server no longer has the file");
        }
    }

    private record Key(String token, String id) {}

    private record Held(AccountName account, UploadedFile file) {}

    private final ExternalFiles files;
    private final Catalog catalog;
    private final Runs runs;
    private final Semaphore room = new Semaphore(MEBIBYTES_IN_ALL);
    private final Cache<Key, Held> idle;

    public Uploads(ExternalFiles files, Catalog catalog, Runs runs, Clock clock) {
        this.files = files;
        this.catalog = catalog;
        this.runs = runs;
        idle = Caffeine.newBuilder()
                .expireAfterWrite(LONGEST_IDLE)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .scheduler(Scheduler.systemScheduler())
                .<Key, Held>evictionListener((key, held, cause) -> close(requireNonNull(held)))
                .build();
    }

    /** Returns the upload's id. It is refused before any byte is sent, if it could not be loaded. */
    public synchronized String begin(SignIns.SignIn who, Start start) {
        AccountName account = who.proof().account();
        for (Privilege needed : List.of(Privilege.CREATE, Privilege.INSERT)) {
            if (catalog.current()
                    .accounts()
                    .acting(account, Accounts.DEFAULT_ROLES)
                    .filter(acting -> acting.has(needed, new Level(start.database(), start.table())))
                    .isEmpty()) {
                throw ErrorCode.TABLE_ACCESS_DENIED.error("An upload needs " + needed + " on " + start.database() + "."
                        + start.table() + ", which '" + who.user() + "' lacks");
            }
        }
        if (start.size() < 0 || start.size() > UploadedFile.MOST_BYTES) {
            throw ErrorCode.OUT_OF_RESOURCES.error(
                    "The console takes files of up to 1 GiB. 'varve load' takes any size.");
        }
        idle.cleanUp();
        idle.policy()
                .expireAfterWrite()
                .orElseThrow()
                .youngest(entries -> entries.filter(
                                entry -> entry.getValue().account().equals(account))
                        .skip(MOST_IDLE_FOR_AN_ACCOUNT - 1)
                        .map(Map.Entry::getKey)
                        .toList())
                .forEach(this::discard);
        UploadedFile file = new UploadedFile(files, start.name(), start.size());
        if (!room.tryAcquire(mebibytes(file))) {
            file.close();
            throw ErrorCode.OUT_OF_RESOURCES.error("Other uploads fill the console's 4 GiB. Try again in a moment.");
        }
        Key key = new Key(who.token(), UUID.randomUUID().toString());
        idle.put(key, new Held(account, file));
        return key.id();
    }

    public void append(SignIns.SignIn who, String id, long offset, InputStream part) {
        using(who, id, true, file -> {
            file.append(offset, part);
            return file;
        });
    }

    public Preview preview(SignIns.SignIn who, String id, ReadChoices reading, Cancellation cancellation) {
        return using(who, id, true, file -> file.preview(reading, cancellation));
    }

    public Report load(
            SignIns.SignIn who, String address, Load load, ResultMemory.Share memory, Cancellation cancellation) {
        return using(
                who,
                load.id(),
                false,
                file -> file.load(
                        load.reading(),
                        load.table(),
                        cancellation,
                        statement -> runs.run(
                                who,
                                address,
                                new Script(load.run(), statement, "", Script.Purpose.PLAN),
                                memory,
                                cancellation)));
    }

    private <T> T using(SignIns.SignIn who, String id, boolean keeps, Function<UploadedFile, T> work) {
        Key key = new Key(who.token(), id);
        Held held = idle.asMap().remove(key);
        if (held == null) {
            throw new Gone();
        }
        boolean kept = false;
        try {
            T result = work.apply(held.file());
            kept = keeps;
            return result;
        } finally {
            if (kept) {
                idle.put(key, held);
            } else {
                close(held);
            }
        }
    }

    public void discard(SignIns.SignIn who, String id) {
        discard(new Key(who.token(), id));
    }

    public void discardAll(SignIns.SignIn who) {
        idle.asMap().keySet().stream()
                .filter(key -> key.token().equals(who.token()))
                .toList()
                .forEach(this::discard);
    }

    private void discard(Key key) {
        Optional.ofNullable(idle.asMap().remove(key)).ifPresent(this::close);
    }

    private void close(Held held) {
        held.file().close();
        room.release(mebibytes(held.file()));
    }

    private static int mebibytes(UploadedFile file) {
        return (int) Math.max(1, (file.size() + (1 << 20) - 1) >> 20);
    }
}
