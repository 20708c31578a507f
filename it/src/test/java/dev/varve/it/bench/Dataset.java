package dev.varve.it.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Generated tables, which each engine loads into a database of this name. */
interface Dataset {
    String name();

    List<Table> tables();

    record Table(String name, String columns, Layout layout, Generator rows) {
        String create() {
            return "CREATE TABLE " + name + " (" + columns + ") ";
        }
    }

    /** What follows the columns in each engine's CREATE TABLE. */
    record Layout(String varve, String clickHouse) {
        static final Layout PLAIN = new Layout("", "ORDER BY tuple()");
    }

    interface Generator {
        void writeCsv(Path file) throws IOException, SQLException;
    }
}
