package dev.varve.client.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.Failure;
import dev.varve.client.binlog.Cell;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a row of the binlog the values that the copy's SELECT, {@link SourceColumn#value}, would have read. */
final class RowText {
    private static final Pattern ZERO_DATE = Pattern.compile("\\d{4}-(00|\\d\\d-00).*");
    private static final Pattern WIDTH = Pattern.compile("\\((\\d+)");

    private final String table;
    private final SourceServer server;
    private final List<Function<Cell, byte @Nullable []>> printers;

    RowText(String table, Layout layout, Choices choices, SourceServer server) {
        this.table = table;
        this.server = server;
        printers = layout.columns().stream()
                .map(column -> printer(column, choices))
                .toList();
    }

    Values of(List<@Nullable Cell> row) {
        // MariaDB ends a row with the hidden hashes of its long unique keys.
        if (row.size() < printers.size() || (row.size() > printers.size() && !server.isMariaDb())) {
            throw changedUnseen();
        }
        byte[][] values = new byte[printers.size()][];
        for (int i = 0; i < values.length; i++) {
            Cell cell = row.get(i);
            values[i] = cell == null ? null : printers.get(i).apply(cell);
        }
        return new Values(values);
    }

    private Failure changedUnseen() {
        return new Failure("The binlog has other columns for " + table
                + " than its copy, as after DDL under sql_log_bin = 0; run with --copy-again");
    }

    private <T extends Cell> T as(Class<T> kind, Cell cell) {
        if (!kind.isInstance(cell)) {
            throw changedUnseen();
        }
        return kind.cast(cell);
    }

    private Function<Cell, byte @Nullable []> printer(SourceColumn column, Choices choices) {
        Matcher size = WIDTH.matcher(column.spelling());
        List<String> members = column.members();
        int width = members.isEmpty() && size.find() ? Integer.parseInt(size.group(1)) : 0;
        if (column.isInteger()) {
            boolean unsigned = column.spelling().contains("unsigned");
            int least = column.spelling().contains("zerofill") ? width : 0;
            return cell -> {
                Cell.Whole whole = as(Cell.Whole.class, cell);
                String digits = unsigned ? Long.toUnsignedString(whole.bits()) : Long.toString(whole.signed());
                return utf8(digits.length() < least ? "0".repeat(least - digits.length()) + digits : digits);
            };
        } else if (column.isSpatial()) {
            return cell -> server.evaluate("ST_AsText(" + hex(stored(cell)) + ")");
        } else if (column.holdsDates() && choices.zeroDatesAsNull) {
            return cell -> ZERO_DATE.matcher(printed(cell)).matches() ? null : utf8(printed(cell));
        } else if (column.isBit() && choices.types(table).containsKey(column.name())) {
            return cell -> utf8(new BigInteger(1, stored(cell)).toString());
        }
        return switch (column.type()) {
            case "enum" ->
                cell -> {
                    long place = as(Cell.Whole.class, cell).bits();
                    if (place > members.size()) {
                        throw changedUnseen();
                    }
                    return utf8(place == 0 ? "" : members.get((int) place - 1));
                };
            case "set" ->
                cell -> {
                    long bits = as(Cell.Whole.class, cell).bits();
                    return utf8(IntStream.range(0, members.size())
                            .filter(i -> ((bits >>> i) & 1) == 1)
                            .mapToObj(members::get)
                            .collect(Collectors.joining(",")));
                };
            // The log leaves out the zeros at the end of a value of fixed length.
            case "binary" -> cell -> Arrays.copyOf(stored(cell), width);
            case "uuid", "inet6", "inet4" ->
                cell -> server.evaluate("CONCAT(CAST("
                        + hex(Arrays.copyOf(stored(cell), column.type().equals("inet4") ? 4 : 16)) + " AS "
                        + column.type() + "))");
            case "decimal", "float", "double", "date", "datetime", "timestamp", "time", "year", "json" ->
                cell -> utf8(printed(cell));
            default -> cell -> server.charsets().toUtf8(stored(cell), column.charset());
        };
    }

    private byte[] stored(Cell cell) {
        return as(Cell.Stored.class, cell).bytes();
    }

    private String printed(Cell cell) {
        return as(Cell.Printed.class, cell).text();
    }

    private static String hex(byte[] bytes) {
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
