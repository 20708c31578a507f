package dev.varve.frontend.job.user;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.catalog.UserJobEditor;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One worker's hold on its job.
 *
 * <p>Invariants:
 * <ul>
 *   <li>Whatever a worker does to rows, it commits together with {@link #advance}. That fails unless the job is still at the version that the
 *       worker has read. So work is stored once, also if two frontends each think that they lead, and none is stored after a pause.
 *   <li>A shift begins on a state of which no commit is in doubt, and ends at its first failure that may have stored something.
 * </ul>
 */
public final class Shift {
    /** Makes the context of a statement that a job's owner sends, with the privileges that it has now. */
    public interface Contexts {
        WriteContext of(UserJob.Owner owner, String database, CatalogState state, Cancellation cancellation);
    }

    private static final Duration LOCK_PATIENCE = Duration.ofMinutes(1);

    private final Catalog catalog;
    private final Commits commits;
    private final Contexts contexts;
    private final Supplier<Cancellation> cancellation;
    private UserJob job;

    Shift(Catalog catalog, Commits commits, Contexts contexts, Supplier<Cancellation> cancellation, UserJob job) {
        this.catalog = catalog;
        this.commits = commits;
        this.contexts = contexts;
        this.cancellation = cancellation;
        this.job = job;
    }

    /** As of this shift's last commit. */
    public UserJob job() {
        return job;
    }

    /** That of the running step. It fails when the job is paused, changed or moved to another frontend. */
    public Cancellation cancellation() {
        return cancellation.get();
    }

    public String database(CatalogState state) {
        return state.snapshot()
                .findDatabase(job.databaseId())
                .orElseThrow(Shift::overtaken)
                .name();
    }

    /** On a state that the caller has pinned.  */
    public WriteContext context(CatalogState state, String timeZone) {
        return contexts.of(
                new UserJob.Owner(job.owner().account(), timeZone, job.owner().dialect()),
                database(state),
                state,
                cancellation());
    }

    /** The job with more progress, and with nothing in its way. */
    public UserJob progressed(UserJob.Task task) {
        return job.advanced(
                new UserJob.Status(UserJob.State.RUNNING, job.status().since(), ""), task);
    }

    /** Commits rows, the job's next value and its notes as one. It takes over the work. */
    public void advance(Table table, List<? extends Pending> work, UserJob next, Consumer<UserJobEditor> notes) {
        AccountName account = job.owner().account();
        List<Pending> all = new ArrayList<>(List.of(
                new Pending.Step(table, editor -> store(editor, next, notes)),
                Pending.by(account.user() + "@" + account.host(), table)));
        all.addAll(work);
        commits.commit(all, new TableLocks.Asker(new TableLocks.Owner(), LOCK_PATIENCE, cancellation()::check));
        job = next;
    }

    /** The same, without rows. */
    public void advance(UserJob next, Consumer<UserJobEditor> notes) {
        catalog.change(editor -> store(editor, next, notes));
        job = next;
    }

    /** Changes the job as it is stored now, whoever has changed it meanwhile. This is for the outcome of work that was claimed before. */
    public void amend(BiFunction<UserJob, UserJobEditor, UserJob> change) {
        job = catalog.commit(editor -> {
            UserJob next =
                    change.apply(editor.jobs().current().find(job.id()).orElseThrow(Shift::overtaken), editor.jobs());
            editor.jobs().put(next);
            return next;
        });
    }

    private void store(CatalogEditor editor, UserJob next, Consumer<UserJobEditor> notes) {
        if (editor.jobs()
                .current()
                .find(job.id())
                .filter(stored -> stored.version() == job.version())
                .isEmpty()) {
            throw overtaken();
        }
        editor.jobs().put(next);
        notes.accept(editor.jobs());
    }

    public static VarveException overtaken() {
        return ErrorCode.INTERRUPTED.error("The job was changed, or another frontend has taken it over");
    }
}
