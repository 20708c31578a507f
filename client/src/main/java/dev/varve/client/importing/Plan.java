package dev.varve.client.importing;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What to copy. After the {@link Trial}, each view comes after the views that it reads.
 *
 * @param collation the database's, for its later tables; empty if Varve lacks it
 */
record Plan(List<SourceTable> tables, List<SourceView> views, String collation) {
    Plan without(Set<String> names) {
        return new Plan(
                tables.stream().filter(table -> !names.contains(table.name())).toList(),
                views.stream().filter(view -> !names.contains(view.name())).toList(),
                collation);
    }

    List<String> names() {
        return Stream.concat(
                        tables.stream().map(SourceTable::name), views.stream().map(SourceView::name))
                .toList();
    }
}
