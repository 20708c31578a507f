package dev.varve.client.load;

import dev.varve.client.Failure;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which of the table's columns the files fill, and which name in a file means which of them. */
final class ColumnMatch {
    static final int NONE = -1;

    private final List<TargetColumn> table;
    private final Tolerance tolerance;
    private final Map<String, TargetColumn> byKey = new HashMap<>();
    private final List<TargetColumn> filled;

    /** Reads the headers, and of JSON as many rows as it takes to meet every column. */
    ColumnMatch(List<TargetColumn> table, List<InputFile> files, Tolerance tolerance) {
        this.table = table;
        this.tolerance = tolerance;
        table.forEach(column -> byKey.put(Row.key(column.name()), column));
        Map<InputFile, Set<TargetColumn>> named = new LinkedHashMap<>();
        files.forEach(file -> named.put(file, namedIn(file)));
        filled = table.stream()
                .filter(column -> named.values().stream().anyMatch(columns -> columns.contains(column)))
                .toList();
        if (table.stream().anyMatch(TargetColumn::inKey)) {
            named.forEach((file, columns) -> {
                if (!columns.isEmpty() && columns.size() < filled.size()) {
                    throw new Failure(
                            file.path()
                                    + " lacks columns that another file has, and would reset them in rows with the same key; load it on its own");
                }
            });
        }
    }

    /** What a new table calls a field that has no name, such as a data frame's index. */
    static String nameAt(int position) {
        return "column" + (position + 1);
    }

    /** In the table's order. Files that hold no row and name no column fill them all, with nothing. */
    List<TargetColumn> filled() {
        return filled.isEmpty() ? table : filled;
    }

    /** For each filled column, its place among the names, or {@link #NONE}. */
    int[] positions(List<String> names, String place) {
        List<@Nullable TargetColumn> columns = resolve(names, place);
        return filled().stream().mapToInt(columns::indexOf).toArray();
    }

    private Set<TargetColumn> namedIn(InputFile file) {
        Set<TargetColumn> named = new HashSet<>();
        try (InputFile.Pass pass = file.read()) {
            List<String> names = pass.header();
            boolean hasHeader = !names.isEmpty();
            addAll(named, resolve(names, file.path().toString()));
            while (!hasHeader && named.size() < table.size()) {
                Row row = pass.next();
                if (row == null) {
                    break;
                } else if (row.fault() == null && !row.names().equals(names)) {
                    names = row.names();
                    addAll(named, resolve(names, file.place(row.line())));
                }
            }
            if (named.isEmpty() && !names.isEmpty()) {
                throw new Failure(file.path() + " names none of the table's columns, which are " + tableNames());
            }
        }
        return named;
    }

    private static void addAll(Set<TargetColumn> named, List<@Nullable TargetColumn> columns) {
        columns.stream().filter(Objects::nonNull).forEach(named::add);
    }

    private List<@Nullable TargetColumn> resolve(List<String> names, String place) {
        List<@Nullable TargetColumn> columns = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            String key = name.isBlank() ? nameAt(columns.size()) : Row.key(name);
            TargetColumn column = byKey.containsKey(key) ? byKey.get(key) : byKey.get(key.replace(' ', '_'));
            if (column == null && !name.isBlank() && !tolerance.ignoresExtraColumns) {
                throw new Failure(place + ": the table has no column " + Failure.quote(name) + ", only " + tableNames()
                        + "; --ignore-extra-columns leaves it out");
            } else if (column != null && !seen.add(column.name())) {
                throw new Failure(place + ": the column " + Failure.quote(name)
                        + " is named twice; rename one, or give --header-line if this is not the header");
            }
            columns.add(column);
        }
        return columns;
    }

    private String tableNames() {
        return table.stream().map(TargetColumn::name).collect(Collectors.joining(", "));
    }
}
