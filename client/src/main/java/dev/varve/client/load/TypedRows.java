package dev.varve.client.load;

import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.read.BadValue;
import dev.varve.client.read.Cell;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.Row;
import dev.varve.client.read.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pass over a file's rows, with the values of some columns spelled as the server reads them. Columns are found by name. */
public final class TypedRows implements AutoCloseable {
    public record Column(String name, ColumnType type) {}

    private final InputFile file;
    private final boolean rounds;
    private final List<TargetColumn> columns;
    private final List<Spelling> spellings;
    private final InputFile.Pass pass;
    private List<String> names = List.of();
    private int[] places;
    private long line;

    /** Rounds the values that have more digits than their type. */
    public TypedRows(InputFile file, List<Column> wanted) {
        this(file, wanted, true);
    }

    public TypedRows(InputFile file, List<Column> wanted, boolean rounds) {
        this.rounds = rounds;
        this.file = file;
        columns = wanted.stream()
                .map(column -> new TargetColumn(column.name(), column.type(), true, null, false))
                .toList();
        spellings = wanted.stream().map(column -> file.spelling(column.name())).toList();
        places = placesAmong(names);
        pass = file.read();
    }

    /** The wanted columns that the file's header lacks; none if each row brings its own names. */
    public List<String> missing() {
        int[] found = placesAmong(pass.header());
        return IntStream.range(0, found.length)
                .filter(i -> found[i] < 0 && !pass.header().isEmpty())
                .mapToObj(i -> columns.get(i).name())
                .toList();
    }

    /** Where the last row is, such as "orders.csv line 7". */
    public String place() {
        return file.place(line);
    }

    /** Null at the end. A value is null for NULL, and for a column that the row lacks. */
    public byte @Nullable [] @Nullable [] next() {
        Row row = pass.next();
        if (row == null) {
            return null;
        }
        line = row.line();
        if (row.fault() != null) {
            throw new Failure(place() + ": " + row.fault());
        } else if (!row.names().equals(names)) {
            names = row.names();
            places = placesAmong(names);
        }
        byte[][] values = new byte[places.length][];
        for (int i = 0; i < places.length; i++) {
            Cell cell = places[i] < 0 ? Cell.NULL : row.cells().get(places[i]);
            try {
                byte[] value = columns.get(i).encode(cell, spellings.get(i), rounds);
                if (value != null) {
                    values[i] = value;
                }
            } catch (BadValue bad) {
                throw new Failure(place() + ": " + bad.describe(columns.get(i).name(), cell.text()), bad);
            }
        }
        return values;
    }

    private int[] placesAmong(List<String> given) {
        Map<String, Integer> byKey = placesByKey(given, file);
        return columns.stream()
                .mapToInt(column -> byKey.getOrDefault(Row.key(column.name()), -1))
                .toArray();
    }

    static Map<String, Integer> placesByKey(List<String> given, InputFile file) {
        Map<String, Integer> byKey = new HashMap<>();
        for (int i = 0; i < given.size(); i++) {
            if (byKey.put(Row.key(given.get(i).isBlank() ? ColumnMatch.nameAt(i) : given.get(i)), i) != null) {
                throw new Failure(file.name() + ": the column " + Failure.quote(given.get(i))
                        + " is named twice; give --columns");
            }
        }
        return byKey;
    }

    @Override
    public void close() {
        pass.close();
    }
}
