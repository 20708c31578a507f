package dev.varve.client.export;

import dev.varve.client.Failure;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;

/**
 * When clocks go back, two moments have one local time, which loads as the earlier. So a table's TIMESTAMP columns are also
 * selected as numbers, and a later moment is written with its offset. Where that cannot be done, the export is refused.
 *
 * @param numbered the columns whose numbers follow the result's own columns, in order
 */
record RepeatedHours(ZoneId zone, List<ResultColumn> numbered, boolean writesOffsets) {
    static RepeatedHours ofQuery(Connection connection) throws SQLException {
        String name = new Session(connection)
                .strings("SELECT IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone)")
                .get(0);
        return new RepeatedHours(name.matches("[+-].*") ? ZoneOffset.UTC : ZoneId.of(name), List.of(), false);
    }

    static RepeatedHours ofTable(Connection connection, TableName table, boolean writesOffsets) throws SQLException {
        ZoneId zone = ofQuery(connection).zone();
        try (PreparedStatement all = connection.prepareStatement("SELECT * FROM " + table.sql())) {
            return new RepeatedHours(
                    zone,
                    ResultColumn.of(all.getMetaData(), 0).stream()
                            .filter(column ->
                                    isMoment(column) && !zone.getRules().isFixedOffset())
                            .toList(),
                    writesOffsets);
        }
    }

    String select(TableName table) {
        return numbered.stream()
                .map(column -> ", FLOOR(UNIX_TIMESTAMP(" + TableName.identifier(column.name()) + "))")
                .collect(Collectors.joining("", "SELECT *", " FROM " + table.sql()));
    }

    /** What to write after a column's value. */
    String offset(ResultColumn column, String value, ResultSet row) throws SQLException {
        if (!isMoment(column) || zone.getRules().isFixedOffset()) {
            return "";
        }
        LocalDateTime local = LocalDateTime.parse(value.replace(' ', 'T'));
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.size() < 2) {
            return "";
        }
        int place = numbered.indexOf(column);
        if (place >= 0) {
            long seconds = row.getLong(row.getMetaData().getColumnCount() - numbered.size() + place + 1);
            if (seconds == local.toEpochSecond(offsets.get(0))) {
                return "";
            } else if (writesOffsets) {
                return offsets.get(1).getId().replace("Z", "+00:00");
            }
        }
        throw new Failure("column " + Failure.quote(column.name()) + ": " + Failure.quote(value) + " occurs twice in "
                + zone + ", and the file could not say which is meant; give --time-zone UTC");
    }

    private static boolean isMoment(ResultColumn column) {
        return column.type().sql().startsWith("TIMESTAMP");
    }
}
