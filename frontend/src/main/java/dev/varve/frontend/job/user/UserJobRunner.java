package dev.varve.frontend.job.user;

import static java.util.Objects.requireNonNull;

import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.Job;
import dev.varve.frontend.write.Commits;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps a thread at work for each {@link UserJob} that has work, on the frontend that leads. */
public final class UserJobRunner implements Job {
    public static final String NAME = "user_jobs";

    private final Catalog catalog;
    private final Commits commits;
    private final Settings settings;
    private final Clock clock;
    private final Shift.Contexts contexts;
    private final Map<Class<? extends UserJob.Task>, Function<Shift, Worker>> kinds = new HashMap<>();
    /** By the id of their job. Guarded by this. */
    private final Map<Long, WorkerThread> threads = new HashMap<>();

    public UserJobRunner(Catalog catalog, Commits commits, Settings settings, Clock clock, Shift.Contexts contexts) {
        this.catalog = catalog;
        this.commits = commits;
        this.settings = settings;
        this.clock = clock;
        this.contexts = contexts;
    }

    /** Kinds are added before the first run. */
    public void add(Class<? extends UserJob.Task> kind, Function<Shift, Worker> workers) {
        kinds.put(kind, workers);
    }

    @Override
    public Schedule schedule() {
        return Schedule.every(Duration.ofMillis(250), NAME, Trait.LEASED, Trait.NEEDS_NODE);
    }

    /** A job's new thread starts only once its old one has ended. One that runs out of work ends by itself. */
    @Override
    public synchronized void run(Problems problems) {
        CatalogState state = catalog.current();
        Map<Long, UserJob> wanted = state.jobs().byId().values().stream()
                .filter(job -> (job.state() == UserJob.State.RUNNING || job.task() instanceof ScheduledSql)
                        && state.snapshot().findDatabase(job.databaseId()).isPresent())
                .collect(Collectors.toMap(UserJob::id, job -> job));
        threads.forEach((id, thread) -> {
            UserJob job = wanted.get(id);
            if (job == null || job.revision() != thread.revision()) {
                thread.stop();
            }
        });
        threads.values().removeIf(WorkerThread::hasEnded);
        Instant now = clock.instant();
        wanted.values().stream()
                .filter(job -> job.hasWork(now))
                .forEach(job -> threads.computeIfAbsent(
                        job.id(),
                        first -> new WorkerThread(
                                job,
                                catalog,
                                clock,
                                (cancellation, newest) -> new Shift(catalog, commits, contexts, cancellation, newest),
                                requireNonNull(kinds.get(job.task().getClass())))));
        forgetEnded(state);
    }

    private void forgetEnded(CatalogState state) {
        List<UserJob> old = state.jobs().byId().values().stream()
                .filter(job -> job.state() == UserJob.State.STOPPED
                        && settings.hasExpired(
                                Setting.LABEL_EXPIRY_SECONDS, job.status().since(), clock.instant()))
                .toList();
        if (!old.isEmpty()) {
            catalog.change(editor -> old.stream()
                    .filter(job -> editor.jobs()
                            .current()
                            .find(job.id())
                            .filter(now -> now.version() == job.version())
                            .isPresent())
                    .forEach(job -> editor.jobs().delete(job.id())));
        }
    }

    @Override
    public synchronized void halt() {
        threads.values().forEach(WorkerThread::stop);
        threads.values().forEach(WorkerThread::join);
        threads.clear();
    }
}
