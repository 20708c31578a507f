package dev.varve.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call of a JDBC method, which can be made again on the object that replaces its receiver. */
final class Call {
    static final Object NOTHING = new Object();

    private static final Object[] NO_ARGUMENTS = {};

    private final Method method;
    private final @Nullable Object[] arguments;

    Call(Method method, @Nullable Object @Nullable [] arguments) {
        this.method = method;
        this.arguments = arguments == null ? NO_ARGUMENTS : arguments;
    }

    String name() {
        return method.getName();
    }

    Method method() {
        return method;
    }

    int count() {
        return arguments.length;
    }

    @Nullable
    Object argument(int index) {
        return arguments[index];
    }

    <T> T required(int index, Class<T> type) throws SQLException {
        Object argument = arguments[index];
        if (argument == null) {
            throw Errors.misuse("Argument " + (index + 1) + " of " + name() + " is null");
        }
        return type.cast(argument);
    }

    Call with(int index, @Nullable Object argument) {
        @Nullable Object[] changed = arguments.clone();
        changed[index] = argument;
        return new Call(method, changed);
    }

    /** What a setter sets: a later call with the same target undoes this one. */
    String target() {
        return arguments.length == 2 && arguments[0] instanceof String key ? name() + " " + key : name();
    }

    /** Gives {@link #NOTHING} for null and for void. */
    Object on(Object receiver) throws SQLException {
        try {
            return Objects.requireNonNullElse(method.invoke(receiver, arguments), NOTHING);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof SQLException failure) {
                throw failure;
            } else if (thrown.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw (Error) Objects.requireNonNull(thrown.getCause());
        } catch (IllegalAccessException impossible) {
            throw new LinkageError("JDBC's methods are public", impossible);
        }
    }
}
