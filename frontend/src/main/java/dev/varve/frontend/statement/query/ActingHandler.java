package dev.varve.frontend.statement.query;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.Futures;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.NamedLocks;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A statement that calls SLEEP or the lock functions. */
public record ActingHandler() implements Handler<Statement.Acting> {
    private static final double LONGEST_SECONDS = Integer.MAX_VALUE;

    @Override
    public Result run(Statement.Acting statement, Scope scope) {
        if (!(statement.statement() instanceof SessionStatement) && !(statement.statement() instanceof Statement.Do)) {
            scope.limitTime(
                    statement.statement() instanceof Statement.Timed timed
                            ? timed.millis()
                            : scope.committed().variables().timeLimit());
        }
        for (Statement.Effect effect : statement.effects()) {
            Request request = scope.withoutBeginning();
            List<Value> arguments = effect.arguments().isEmpty()
                    ? List.of()
                    : request.queries().valuesOf(effect.arguments()).stream()
                            .map(TypedValue::value)
                            .toList();
            give(
                    effect,
                    call(effect.kind(), arguments, scope.connection().namedLocks(), request.cancellation()),
                    scope);
        }
        // What was committed during a wait is seen.
        scope.repin();
        return scope.run(statement.statement());
    }

    @Override
    public List<ResultColumn> describe(Statement.Acting statement, Scope scope) {
        statement.effects().forEach(effect -> give(effect, Value.of(0), scope));
        return scope.describe(statement.statement());
    }

    private static void give(Statement.Effect effect, Value result, Scope scope) {
        scope.adjust(state -> state.with(
                state.variables(),
                state.userVariables().plus(effect.variable(), new TypedValue(result, DataType.BIGINT))));
    }

    private static Value call(
            Statement.Effect.Kind kind, List<Value> arguments, NamedLocks.Holder locks, Cancellation cancellation) {
        return switch (kind) {
            case SLEEP -> sleep(arguments.get(0), cancellation);
            case GET_LOCK ->
                Value.of(
                        locks.get(
                                        arguments.get(0),
                                        duration(
                                                seconds(arguments.get(1)) < 0
                                                        ? LONGEST_SECONDS
                                                        : seconds(arguments.get(1))),
                                        cancellation)
                                ? 1
                                : 0);
            case RELEASE_LOCK ->
                locks.release(arguments.get(0))
                        ? Value.of(1)
                        : locks.user(arguments.get(0)).isPresent() ? Value.of(0) : Value.NULL;
            case RELEASE_ALL_LOCKS -> Value.of(locks.releaseAll());
            case IS_FREE_LOCK -> Value.of(locks.user(arguments.get(0)).isEmpty() ? 1 : 0);
            case IS_USED_LOCK ->
                locks.user(arguments.get(0)).<Value>map(Value::of).orElse(Value.NULL);
        };
    }

    private static Value sleep(Value time, Cancellation cancellation) {
        if (time.isNull() || seconds(time) < 0) {
            throw ErrorCode.WRONG_ARGUMENTS.error("Incorrect arguments to sleep.");
        }
        return Futures.get(cancellation
                .signal()
                .toCompletableFuture()
                .thenApply(never -> Value.NULL)
                .completeOnTimeout(Value.of(0), duration(seconds(time)).toNanos(), TimeUnit.NANOSECONDS));
    }

    private static double seconds(Value given) {
        return given.isNull()
                ? 0
                : new Assignment("seconds", DataType.DOUBLE, false, ZoneOffset.UTC)
                        .convert(given, 1)
                        .asDecimal()
                        .doubleValue();
    }

    private static Duration duration(double seconds) {
        return Duration.ofNanos((long) (Math.min(seconds, LONGEST_SECONDS) * 1e9));
    }
}
