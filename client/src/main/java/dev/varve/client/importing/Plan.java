package dev.varve.client.importing;

import java.util.List;
import java.util.stream.Stream;

/** What to copy. After the {@link Trial}, each view comes after the views that it reads. */
record Plan(List<SourceTable> tables, List<SourceView> views) {
    List<String> names() {
        return Stream.concat(
                        tables.stream().map(SourceTable::name), views.stream().map(SourceView::name))
                .toList();
    }
}
