package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;
import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.frontend.base.Cancellation;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.ResultColumn;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Between the server's types and errors, and those of the code that it shares with {@code varve load}. */
final class FileTypes {
    /** What a message says of the command line's options. */
    private static final Pattern ADVICE =
            Pattern.compile("; (?:give |if [^;']*, give (?:it to )?)?--[a-z].*", Pattern.DOTALL);

    private FileTypes() {}

    /** The nearest type that files have. */
    static ColumnType inFiles(DataType type) {
        if (type.kind() == TypeKind.NULL || type.kind().isText() || type.flavor() instanceof Flavor.Enumerated) {
            return ColumnType.TEXT;
        } else if (type.kind() == TypeKind.DECIMAL) {
            return ColumnType.parse(
                    "DECIMAL(" + Math.min(type.length(), DataType.MAX_PRECISION) + "," + type.scale() + ")");
        }
        return ColumnType.parse(
                type.flavor() instanceof Flavor.Bits
                        ? "BIGINT UNSIGNED"
                        : type.flavor() instanceof Flavor.Year
                                ? "SMALLINT"
                                : type.kind().isBinary() ? "BLOB" : type.sql());
    }

    static DataType inServer(ColumnType type, Planner planner) {
        return planner.parseColumns("c " + type.sql()).get(0).type();
    }

    /** Runs work that reads or writes files, with its failures as a client should see them. */
    static <T> T explained(Supplier<T> work, Cancellation cancellation) {
        try {
            return work.get();
        } catch (Failure failure) {
            cancellation.check();
            String message = Failure.printable(Failure.reason(failure));
            throw ErrorCode.BAD_VALUE.error(
                    message.contains("--encoding")
                            ? ADVICE.matcher(message.replaceFirst("; give its encoding.*", ""))
                                            .replaceFirst("")
                                    + "; the property \"encoding\" names another, for files that are read by their extensions"
                            : ADVICE.matcher(message)
                                    .replaceFirst(
                                            message.contains("header")
                                                    ? "; \"format\" = \"csv\" reads a file that has no header"
                                                    : ""),
                    failure);
        }
    }

    static void checkDistinct(List<ResultColumn> columns) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (ResultColumn column : columns) {
            if (!seen.add(column.label())) {
                throw ErrorCode.DUPLICATE_COLUMN.error("Duplicate column name '" + column.label() + "'");
            }
        }
    }
}
