package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.client.read.Cell;
import dev.varve.client.read.Dates;
import dev.varve.client.read.InputFiles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The columns that folders named {@code key=value} give the rows of their files. */
public final class FolderColumns {
    private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d{0,17}");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    private FolderColumns() {}

    /** Outermost first. */
    static List<String> names(List<ExternalFile> files) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return files.stream()
                .flatMap(file -> InputFiles.columnsOf(file.folders()).keySet().stream())
                .filter(seen::add)
                .toList();
    }

    /** As text or NULL; empty if no folder has that name. */
    static Optional<Value> find(ExternalFile file, String name) {
        return InputFiles.columnsOf(file.folders()).entrySet().stream()
                .filter(column -> column.getKey().equalsIgnoreCase(name))
                .reduce((outer, inner) -> inner)
                .map(column -> column.getValue().equals(Cell.NULL)
                        ? Value.NULL
                        : Value.of(column.getValue().text()));
    }

    public static Value required(ExternalFile file, String name) {
        return find(file, name)
                .orElseThrow(() -> ErrorCode.INVALID.error(file.url() + " is in no folder named " + name + "=..."));
    }

    static DataType typeOf(String name, List<ExternalFile> files) {
        List<String> values = files.stream()
                .flatMap(file -> find(file, name).stream())
                .filter(value -> !value.isNull())
                .map(ValueText::of)
                .toList();
        if (values.isEmpty()) {
            return DataType.TEXT;
        }
        return values.stream().allMatch(WHOLE.asMatchPredicate())
                ? DataType.BIGINT
                : values.stream().allMatch(DATE.asMatchPredicate().and(date -> new Dates.Moment(date, "", "", "")
                                .isInCalendar()))
                        ? DataType.DATE
                        : DataType.TEXT;
    }
}
