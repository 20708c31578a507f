package dev.varve.optimizer.snapshot;

import dev.varve.api.ErrorCode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * The temporary tables of one connection. The catalog holds each as a hidden table, whose name has the id of a writer. No other connection
 * can name it, and it is dropped once that writer has ended.
 *
 * @param hiddenNames by the names that the connection uses, with their databases
 */
public record TemporaryTables(PMap<TableName, String> hiddenNames) {
    public static final TemporaryTables NONE = new TemporaryTables(HashTreePMap.empty());

    private static final Pattern HIDDEN = Pattern.compile("temporary (\\w+) \\d+ ");

    public TemporaryTables with(TableName name, String writerId, long number) {
        return new TemporaryTables(hiddenNames.plus(name, "temporary " + writerId + " " + number + " "));
    }

    public TemporaryTables without(TableName name) {
        return new TemporaryTables(hiddenNames.minus(name));
    }

    /** For either of its names. */
    public Optional<String> hiddenName(String database, String name) {
        return Optional.ofNullable(hiddenNames.get(new TableName(database, name)))
                .or(() -> Optional.of(name).filter(hiddenNames::containsValue));
    }

    /** The connection's own table of some name. It fails if that has gone, as with its database, since the name would then mean another. */
    public Optional<Table> find(String database, String name, CatalogSnapshot snapshot) {
        return hiddenName(database, name).map(hidden -> snapshot.findWithStores(database, hidden)
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error(
                        "The temporary table '" + database + "." + name + "' no longer exists; drop it")));
    }

    /** Empty unless the table is a temporary one. */
    public static Optional<String> writerOf(Table table) {
        return Optional.of(HIDDEN.matcher(table.name()))
                .filter(Matcher::matches)
                .map(name -> name.group(1));
    }

    /** The name that the connection uses for a hidden one. */
    public String nameOf(String hidden) {
        return hiddenNames.entrySet().stream()
                .filter(entry -> entry.getValue().equals(hidden))
                .map(entry -> entry.getKey().name())
                .findFirst()
                .orElse(hidden);
    }
}
