package dev.varve.node.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContentionTest {
    private final Contention contention = new Contention();

    private static VarveException refusal() {
        return ErrorCode.OUT_OF_MEMORY.error("Out of memory");
    }

    @ParameterizedTest
    @EnumSource
    void workThatIsRefusedAloneFailsAtOnce(Contention.Kind kind) {
        AtomicInteger attempts = new AtomicInteger();
        assertThatThrownBy(() -> contention.run(kind, () -> {}, () -> {
                    attempts.incrementAndGet();
                    throw refusal();
                }))
                .hasMessage("Out of memory");
        assertThat(attempts).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheGreedyQueryFails(Contention.Kind victim) {
        AtomicBoolean full = new AtomicBoolean();
        CompletableFuture<Boolean> filled = new CompletableFuture<>();
        CompletableFuture<Boolean> refused = new CompletableFuture<>();
        CompletableFuture<Object> greedy = CompletableFuture.supplyAsync(
                () -> contention.run(Contention.Kind.QUERY, () -> {}, () -> {
                    full.set(true);
                    filled.complete(true);
                    refused.join();
                    full.set(false);
                    throw refusal();
                }),
                task -> new Thread(task).start());
        filled.join();
        assertThat(contention.run(victim, () -> {}, () -> {
                    if (full.get()) {
                        refused.complete(true);
                        throw refusal();
                    }
                    return "done";
                }))
                .isEqualTo("done");
        assertThatThrownBy(greedy::join).hasMessageContaining("Out of memory");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Out of Memory Error: Failed to create view 'v': ",
                "TransactionContext Error: Failed to commit: ",
                "FATAL Error: Failed: database has been invalidated.\nOriginal error: \""
            })
    void aRefusalReadsTheSameWhereverItArose(String start) {
        String refused = "failed to pin block of size 256.0 KiB (9 MiB/9 MiB used)";
        VarveException error =
                EngineErrors.translate(new SQLException(start + refused + "\n\nPossible solutions:\n* SET threads=X"));
        assertThat(error.code()).isEqualTo(ErrorCode.OUT_OF_MEMORY);
        assertThat(error).hasMessage("Out of memory within the server's --memory budget: " + refused);
    }
}
