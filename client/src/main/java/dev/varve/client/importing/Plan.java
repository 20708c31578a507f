package dev.varve.client.importing;

import java.util.List;
import java.util.stream.Stream;

/**
 * What to copy. After the {@link Trial}, each view comes after the views that it reads.
 *
 * @param collation the database's, for its later tables; empty if Varve lacks it
 */
record Plan(List<SourceTable> tables, List<SourceView> views, String collation) {
    List<String> names() {
        return Stream.concat(
                        tables.stream().map(SourceTable::name), views.stream().map(SourceView::name))
                .toList();
    }
}
