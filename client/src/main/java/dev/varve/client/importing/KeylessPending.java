package dev.varve.client.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Changes of a table without a primary key: how many of each row come or go.
 *
 * <p>The rows that go are loaded into a scratch table, so that they convert as the stored ones did. One join deletes all that equal
 * them, and those of which some are to stay are inserted again. The scratch table is empty at each commit.
 */
final class KeylessPending implements Pending {
    private final Copy copy;
    private final String scratch;
    private final List<Integer> all;
    private final Map<Values, Long> counts = new LinkedHashMap<>();

    /** It runs DDL, so no transaction may be open. */
    KeylessPending(Copy copy, WorkDatabase work) throws SQLException {
        this.copy = copy;
        all = IntStream.range(0, copy.columns().size()).boxed().toList();
        String columns =
                copy.joined(all, ", ", (column, i) -> "c" + i + " " + column.spelling()) + ", place INT, wanted BIGINT";
        scratch = work.sql(UUID.nameUUIDFromBytes(columns.getBytes(UTF_8)).toString());
        copy.run("CREATE TABLE IF NOT EXISTS " + scratch + " (" + columns + ") COLLATE utf8mb4_0900_bin");
    }

    @Override
    public void insert(Values row) {
        counts.merge(row, 1L, Long::sum);
    }

    @Override
    public void delete(Values row) {
        counts.merge(row, -1L, Long::sum);
    }

    @Override
    public void flush() throws SQLException {
        List<Map.Entry<Values, Long>> gone =
                counts.entrySet().stream().filter(entry -> entry.getValue() < 0).toList();
        if (!gone.isEmpty()) {
            remove(gone);
        }
        copy.insert(counts.entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .flatMap(entry -> Collections.nCopies(Math.toIntExact(entry.getValue()), entry.getKey()).stream())
                .iterator());
        counts.clear();
    }

    /** Leaves in each entry how many of its rows to put back. */
    private void remove(List<Map.Entry<Values, Long>> gone) throws SQLException {
        copy.load(scratch, IntStream.range(0, gone.size()).iterator(), (place, line) -> {
            gone.get(place).getKey().addTo(line, false);
            line.add(place.toString().getBytes(UTF_8), false);
            line.add(Long.toString(-gone.get(place).getValue()).getBytes(UTF_8), true);
        });
        // Rows that differ in MySQL may be the same here.
        String rows = "(SELECT " + copy.joined(all, ", ", (column, i) -> Copy.exact(column, "c" + i) + " AS e" + i)
                + ", MIN(place) AS place, SUM(wanted) AS wanted FROM " + scratch + " GROUP BY "
                + copy.joined(all, ", ", (column, i) -> "e" + i) + ") g";
        String join = copy.name().sql() + " t JOIN " + rows + " ON "
                + copy.joined(all, " AND ", (column, i) -> Copy.exact(column, "t." + column.sql()) + " <=> g.e" + i);
        List<List<String>> staying = copy.session()
                .rows("SELECT g.place, COUNT(*) - MIN(g.wanted) FROM " + join
                        + " GROUP BY g.place HAVING COUNT(*) > MIN(g.wanted)");
        long missing = -gone.stream().mapToLong(Map.Entry::getValue).sum() - copy.run("DELETE t FROM " + join);
        for (List<String> row : staying) {
            long count = new BigDecimal(row.get(1)).longValueExact();
            gone.get(Integer.parseInt(row.get(0))).setValue(count);
            missing += count;
        }
        if (missing != 0) {
            throw copy.differs();
        }
        copy.run("DELETE FROM " + scratch);
    }
}
