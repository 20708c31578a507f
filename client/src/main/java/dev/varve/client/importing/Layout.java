package dev.varve.client.importing;

import dev.varve.client.Failure;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a table was in MySQL at the follower's position. The binlog itself names no columns, and MySQL knows only the present.
 *
 * @param key the primary key's columns, if it has one
 * @param options see {@link Choices#signature(String, List)}
 */
record Layout(List<SourceColumn> columns, List<String> key, List<Cascade> cascades, String options) {
    static Layout of(SourceTable table, String database, Choices choices) {
        return new Layout(
                table.columns(),
                ShownKeys.primary(table.shown()),
                ShownKeys.cascades(table.shown(), database),
                choices.signature(table.name(), table.columns()));
    }

    /** The places of these columns. */
    List<Integer> places(List<String> names) {
        return names.stream()
                .map(name -> IntStream.range(0, columns.size())
                        .filter(i -> columns.get(i).name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> new Failure(
                                "A key names the column " + name + ", which its table lacks; run with --copy-again")))
                .toList();
    }
}
