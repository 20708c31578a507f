package dev.varve.frontend.statement.control;

import dev.varve.frontend.job.Jobs;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.peer.Adjustments;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;

/** {@code ADMIN ALTER JOB name PAUSE}, and {@code RESUME}, for a background job on every frontend. */
public record AlterJob(String name, boolean paused) implements Command {
    public static final Syntax<AlterJob> SYNTAX =
            new Syntax<>(AlterJob.class, List.of("ADMIN", "ALTER", "JOB"), AlterJob::read);

    private static AlterJob read(Words in) {
        String name = in.nameOrString();
        boolean paused = in.accept("PAUSE");
        if (!paused) {
            in.expect("RESUME");
        }
        return new AlterJob(name, paused);
    }

    public static ControlHandler<AlterJob> handler(Jobs jobs, Frontends frontends) {
        return (statement, scope) -> {
            Request request = scope.committed();
            request.view().access().require(Privilege.SUPER);
            jobs.checkPause(statement.name(), statement.paused());
            frontends.adjust(List.of(Adjustments.ofPause(statement.name(), statement.paused())), request);
        };
    }
}
