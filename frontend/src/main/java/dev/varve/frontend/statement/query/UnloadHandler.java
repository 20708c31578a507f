package dev.varve.frontend.statement.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.client.WriteId;
import dev.varve.frontend.external.ExternalFiles;
import dev.varve.frontend.external.Unload;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.statement.FileStatement;
import dev.varve.optimizer.statement.Privilege;
import java.util.OptionalLong;
import java.util.UUID;

/** INSERT INTO FILES. It changes no table, so its files are written at once and no ROLLBACK takes them back. */
public record UnloadHandler(ExternalFiles files, Results results) implements Handler<FileStatement.Unload> {
    @Override
    public Result run(FileStatement.Unload statement, Scope scope) {
        Request request = scope.withoutBeginning();
        request.view().access().require(Privilege.FILE);
        Unload unload = new Unload(statement.files(), files.of(request.cancellation()));
        // What a driver sends again has the same names, and so replaces the files of its first attempt.
        WriteId id = scope.writeId();
        UUID stem = id == null
                ? UUID.randomUUID()
                : UUID.nameUUIDFromBytes(
                        (request.view().account() + id.client() + ":" + id.sequence()).getBytes(UTF_8));
        long count;
        try (Result.Rows rows =
                results.open(scope, asked -> asked.queries().plan(statement.query(), OptionalLong.empty()))) {
            count = unload.take(rows);
        }
        unload.write(stem.toString());
        scope.operation().countRowsWith(() -> count);
        return new Result.Done(count, "");
    }
}
