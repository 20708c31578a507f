package dev.varve.client.importing;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes of a table with a primary key: the stored keys that go, and the rows that then come. */
final class KeyedPending implements Pending {
    private final Copy copy;
    private final List<Integer> key;
    private final List<Values> gone = new ArrayList<>();
    private final List<Values> goneIfThere = new ArrayList<>();
    private final Map<Values, Values> added = new LinkedHashMap<>();

    KeyedPending(Copy copy) {
        this.copy = copy;
        key = copy.layout().places(copy.layout().key());
    }

    @Override
    public void insert(Values row) {
        if (added.put(row.only(key), row) != null) {
            throw copy.differs();
        }
    }

    @Override
    public void delete(Values row) {
        Values its = row.only(key);
        if (added.remove(its) == null) {
            gone.add(its);
        }
    }

    @Override
    public void deleteIfThere(Values row) {
        Values its = row.only(key);
        if (added.remove(its) == null) {
            goneIfThere.add(its);
        }
    }

    private long remove(List<Values> all) throws SQLException {
        long count = 0;
        for (List<Values> keys : Copy.inLists(all)) {
            count += copy.run("DELETE FROM " + copy.name().sql() + " WHERE " + copy.among(key, keys));
        }
        return count;
    }

    @Override
    public void flush() throws SQLException {
        if (remove(gone) != gone.size()) {
            throw copy.differs();
        }
        remove(goneIfThere);
        copy.insert(added.values().iterator());
        gone.clear();
        goneIfThere.clear();
        added.clear();
    }
}
