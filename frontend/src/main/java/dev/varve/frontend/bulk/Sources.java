package dev.varve.frontend.bulk;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Mapping;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where each column of a bulk load gets its values: from a field, from an expression, or else from its default. */
final class Sources {
    static final int NONE = -1;

    /** The names under which StarRocks and Doris mark a row as a delete. */
    private static final Set<String> DELETE_MARKS = Set.of(TableSchema.DELETED.name(), "__doris_delete_sign__");

    private final Table table;
    private final List<String> fields;
    private final Mapping mapping;
    private final int[] fieldOf;
    private final int[] derivedOf;

    Sources(BulkRequest request) {
        Mapping given = request.mapping();
        TableSchema stored = request.table().schema();
        List<Mapping.Derived> derived = given.derived().stream()
                .filter(item -> !(item.value() instanceof Expression.Default))
                .toList();
        fields = !given.fields().isEmpty()
                ? given.fields()
                : stored.columns().stream().map(Column::name).toList();
        mapping = new Mapping(fields, derived, given.where());
        Set<String> seen = new HashSet<>();
        for (String field : fields) {
            if (!seen.add(fold(field)) && stored.find(field).isPresent()) {
                throw ErrorCode.COLUMN_NAMED_TWICE.error("Column '" + field + "' specified twice");
            }
        }
        boolean deletes = Stream.concat(fields.stream(), derived.stream().map(Mapping.Derived::name))
                .anyMatch(name -> isDeleteMark(name, stored));
        if (deletes && stored.keyModel() != KeyModel.UNIQUE && stored.keyModel() != KeyModel.PRIMARY) {
            throw VarveException.notSupported("deletes in a load, other than of a UNIQUE KEY or PRIMARY KEY table");
        }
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

    private static int last(List<String> names, Column column, TableSchema stored) {
        return IntStream.range(0, names.size())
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

    /** The ids of the columns outside the key that get only defaults. */
    Set<Integer> omitted() {
        TableSchema schema = table.schema();
        return IntStream.range(0, fieldOf.length)
                .filter(i -> fieldOf[i] == NONE && derivedOf[i] == NONE)
                .mapToObj(i -> schema.columns().get(i).id())
                .filter(id -> !schema.keyColumns().contains(id))
                .collect(Collectors.toSet());
    }
}
