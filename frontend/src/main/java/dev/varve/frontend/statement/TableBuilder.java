package dev.varve.frontend.statement;

import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Declares a system table: each column's name and type, beside how it is read from an item. */
public final class TableBuilder<T> {
    /** The columns that ignore case in MySQL's system tables and listings. The names of databases and tables do not. */
    private static final Pattern IGNORING_CASE = Pattern.compile(
            "(?i)((referenced_)?column|(unique_)?constraint|event|index|key|partition|variable)_name|field|null|extra|status|engine|charset|.*collation.*|.*character_set.*");

    private final List<ResultColumn> columns = new ArrayList<>();
    private final List<Function<T, Value>> readers = new ArrayList<>();
    private Predicate<T> blank = item -> false;

    /** Reads a cell, where null is SQL's NULL. */
    public interface Cell<T, V> {
        @Nullable
        V of(T item);
    }

    public TableBuilder<T> text(String name, Cell<T, String> cell) {
        return add(
                name,
                DataType.varchar(4096)
                        .with(IGNORING_CASE.matcher(name).matches() ? Collation.UTF8MB3_GENERAL_CI : Collation.BYTES),
                cell,
                Value::of);
    }

    public TableBuilder<T> longText(String name, Cell<T, String> cell) {
        return add(name, DataType.TEXT, cell, Value::of);
    }

    public TableBuilder<T> number(String name, Cell<T, Number> cell) {
        return add(name, DataType.BIGINT, cell, number -> Value.of(number.longValue()));
    }

    public TableBuilder<T> time(String name, ZoneId zone, Cell<T, Instant> cell) {
        return add(
                name,
                DataType.datetime(0),
                cell,
                instant -> Value.of(LocalDateTime.ofInstant(instant.truncatedTo(ChronoUnit.SECONDS), zone)));
    }

    public TableBuilder<T> exactTime(String name, ZoneId zone, Cell<T, Instant> cell) {
        return add(
                name,
                DataType.datetime(3),
                cell,
                instant -> Value.of(LocalDateTime.ofInstant(instant.truncatedTo(ChronoUnit.MILLIS), zone)));
    }

    /** Text columns with one value in every row. */
    public TableBuilder<T> always(@Nullable String value, String... names) {
        for (String name : names) {
            text(name, item -> value);
        }
        return this;
    }

    /** The columns that follow are NULL for these items. */
    public TableBuilder<T> nullFor(Predicate<T> items) {
        blank = items;
        return this;
    }

    public MemoryTable build(Stream<T> items) {
        return new MemoryTable(
                List.copyOf(columns),
                items.map(item -> readers.stream()
                                .map(reader -> reader.apply(item))
                                .toList())
                        .toList());
    }

    private <V> TableBuilder<T> add(String name, DataType type, Cell<T, V> cell, Function<V, Value> convert) {
        columns.add(ResultColumn.of(name, type));
        Predicate<T> isNull = blank;
        readers.add(item -> {
            V value = isNull.test(item) ? null : cell.of(item);
            return value == null ? Value.NULL : convert.apply(value);
        });
        return this;
    }
}
