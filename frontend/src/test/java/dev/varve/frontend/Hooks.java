package dev.varve.frontend;

import dev.varve.api.VarveException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/** Lets a test step in around the calls that cross one of the server's interfaces. */
public final class Hooks {
    /** A call that has been stopped on its way. */
    public record Call(Object target, List<Object> arguments, Supplier<Object> rest) {
        public Object proceed() {
            return rest.get();
        }
    }

    private final Map<String, Function<Call, Object>> hooks = new ConcurrentHashMap<>();

    /** Replaces every call of a method. */
    public void around(String method, Function<Call, Object> hook) {
        hooks.put(method, hook);
    }

    /** Replaces the next call of a method. */
    public void once(String method, Function<Call, Object> hook) {
        AtomicBoolean used = new AtomicBoolean();
        around(method, call -> used.getAndSet(true) ? call.proceed() : hook.apply(call));
    }

    /** Answers the next call of a method in its place. */
    public void answerOnce(String method, Object answer) {
        once(method, call -> answer);
    }

    /** Runs an action before the next call of a method. */
    public void before(String method, Runnable action) {
        once(method, call -> {
            action.run();
            return call.proceed();
        });
    }

    /** Runs an action when the next call of an asynchronous method has succeeded, before its caller hears of it. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is returned to the caller, as an Object.
    public void after(String method, Runnable action) {
        once(method, call -> ((CompletableFuture<?>) call.proceed())
                .thenApplyAsync(
                        result -> {
                            action.run();
                            return result;
                        },
                        task -> new Thread(task).start()));
    }

    <T> T wrap(Class<T> type, T target) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Call call = new Call(target, arguments == null ? List.of() : Arrays.asList(arguments), () -> {
                        try {
                            return method.invoke(target, arguments);
                        } catch (InvocationTargetException thrown) {
                            throw VarveException.from(thrown.getCause());
                        } catch (IllegalAccessException impossible) {
                            throw new LinkageError(method.toString(), impossible);
                        }
                    });
                    return hooks.getOrDefault(method.getName(), Call::proceed).apply(call);
                }));
    }
}
