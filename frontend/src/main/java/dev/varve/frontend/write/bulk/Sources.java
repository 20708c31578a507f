package dev.varve.frontend.write.bulk;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Mapping;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where each column of a bulk load gets its values: from a field, from an expression, or else from its default. */
final class Sources {
    static final int NONE = -1;

    /** The names under which StarRocks and Doris mark a row as a delete. */
    private static final List<String> DELETE_MARKS = List.of(TableSchema.DELETED.name(), "__doris_delete_sign__");

    private final Table table;
    private final List<String> fields;
    private final BitSet marks = new BitSet();
    private final Mapping mapping;
    private final int[] fieldOf;
    private final int[] derivedOf;

    Sources(BulkRequest request) {
        Mapping given = request.mapping();
        TableSchema stored = request.table().schema();
        List<Mapping.Derived> derived = given.derived().stream()
                .filter(item -> !(item.value() instanceof Expression.Default))
                .toList();
        List<String> listed = !given.fields().isEmpty()
                ? given.fields()
                : stored.visibleColumns().stream()
                        .filter(column -> !column.isGenerated())
                        .map(Column::name)
                        .toList();
        boolean marked = Stream.concat(listed.stream(), derived.stream().map(Mapping.Derived::name))
                .anyMatch(name -> isDeleteMark(name, stored));
        fields = Stream.concat(listed.stream(), marked ? Stream.empty() : unlistedMarks(request, listed.size()))
                .toList();
        IntStream.range(0, fields.size())
                .filter(i -> isDeleteMark(fields.get(i), stored))
                .forEach(marks::set);
        mapping = new Mapping(fields, derived, given.where());
        Set<String> seen = new HashSet<>();
        for (String field : fields) {
            if (!seen.add(fold(field)) && stored.find(field).isPresent()) {
                throw ErrorCode.COLUMN_NAMED_TWICE.error("Column '" + field + "' specified twice");
            }
        }
        // A field that marks rows is refused only when it marks one, since connectors list it for any table with a key.
        if (!stored.keyModel().replaces() && derived.stream().anyMatch(item -> isDeleteMark(item.name(), stored))) {
            throw cannotDelete();
        }
        boolean deletes = stored.keyModel().replaces() && (marked || !marks.isEmpty());
        table = deletes
                ? request.table().with(request.table().definition().with(stored.withDeletes()))
                : request.table();
        List<Column> columns = table.schema().columns();
        List<String> derivedNames = derived.stream().map(Mapping.Derived::name).toList();
        derivedOf = columns.stream()
                .mapToInt(column -> last(derivedNames, column, stored))
                .toArray();
        fieldOf = IntStream.range(0, columns.size())
                .map(i -> derivedOf[i] != NONE ? NONE : last(fields, columns.get(i), stored))
                .toArray();
    }

    /** A JSON object may carry a mark that no header announces, as a key or at one path more than there are fields. */
    private static Stream<String> unlistedMarks(BulkRequest request, int listed) {
        if (!(request.format() instanceof Format.Json json)) {
            return Stream.empty();
        }
        return DELETE_MARKS.stream()
                .filter(name -> isDeleteMark(name, request.table().schema()))
                .filter(name -> json.paths().size() <= listed
                        || (json.paths().size() == listed + 1
                                && fold(json.paths().get(listed).toString()).endsWith("/" + name)));
    }

    static VarveException cannotDelete() {
        return VarveException.notSupported("deletes in a load, other than of a UNIQUE KEY or PRIMARY KEY table");
    }

    private static int last(List<String> names, Column column, TableSchema stored) {
        // What a file has for a generated column is not read.
        return IntStream.range(0, column.isGenerated() ? 0 : names.size())
                .filter(i -> column.equals(TableSchema.DELETED)
                        ? isDeleteMark(names.get(i), stored)
                        : names.get(i).equalsIgnoreCase(column.name()))
                .max()
                .orElse(NONE);
    }

    private static boolean isDeleteMark(String name, TableSchema stored) {
        return DELETE_MARKS.contains(fold(name)) && stored.find(name).isEmpty();
    }

    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** With {@link TableSchema#DELETED} as its last column, if rows can be deletes. */
    Table table() {
        return table;
    }

    boolean hasDeletes() {
        return table.schema().columns().contains(TableSchema.DELETED);
    }

    List<String> fields() {
        return fields;
    }

    /** The fields that say whether a row is a delete. The caller must not change them. */
    BitSet marks() {
        return marks;
    }

    Mapping mapping() {
        return mapping;
    }

    boolean computes() {
        return !mapping.derived().isEmpty() || mapping.where() != null;
    }

    int fieldOf(int column) {
        return fieldOf[column];
    }

    int derivedOf(int column) {
        return derivedOf[column];
    }

    /** Whether the column gets only its default. */
    boolean isUnmapped(int column) {
        return fieldOf[column] == NONE && derivedOf[column] == NONE;
    }
}
