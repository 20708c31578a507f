package dev.varve.api.table;

import java.util.List;

/**
 * The expression of a generated column or of a default, as it was written.
 *
 * @param words the names in it, among which are those of the columns that it reads
 * @param dialect the name of the one in which it was written
 * @param zoneId of the time zone in which a generated column is computed
 */
public record ColumnFormula(String sql, List<String> words, String dialect, String zoneId) {
    public boolean names(String column) {
        return words.stream().anyMatch(column::equalsIgnoreCase);
    }
}
