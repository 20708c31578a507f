package dev.varve.frontend.write.rows;

import dev.varve.api.VarveException;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import dev.varve.frontend.read.Queries;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that one batch of an upsert can meet, found by each unique key as the table compares it. */
final class KeyedRows {
    /** A stored row or a new one. Told apart by identity. */
    static final class Row {
        /** Null for a new row. */
        final @Nullable String addresses;

        final List<Value> original;
        /** May be set directly only to values with the same keys. */
        List<Value> values;

        boolean removed;

        /** The row that REPLACE removed it for. */
        List<Value> successor = List.of();

        private Row(@Nullable String addresses, List<Value> values) {
            this.addresses = addresses;
            this.original = values;
            this.values = values;
        }
    }

    /** A row that has the same value of a key. */
    record Match(Row row, TableDefinition.UniqueKey key, boolean lastKey) {}

    private record Index(
            TableDefinition.UniqueKey key, List<Integer> positions, KeyForms forms, Map<List<Value>, Row> rows) {
        List<Value> keyIn(List<Value> row) {
            return positions.stream().map(row::get).toList();
        }
    }

    private final TableSchema schema;

    private final List<Index> indexes;
    private final List<Row> rows = new ArrayList<>();

    KeyedRows(Table table, Queries queries) {
        this.schema = table.schema();

        indexes = table.definition().uniqueKeys().stream()
                .map(key -> new Index(
                        key,
                        key.columns().stream().map(schema::position).toList(),
                        new KeyForms(schema, key, queries),
                        new HashMap<>()))
                .toList();
    }

    /** Fetches collation keys, which the other methods would do for one row at a time. */
    void expect(List<List<Value>> values) {
        indexes.forEach(
                index -> index.forms().expect(values.stream().map(index::keyIn).toList()));
    }

    /** The values that some rows have for each key. */
    Map<TableDefinition.UniqueKey, List<List<Value>>> keysIn(List<List<Value>> values) {
        Map<TableDefinition.UniqueKey, List<List<Value>>> keys = new LinkedHashMap<>();
        indexes.forEach(
                index -> keys.put(index.key(), values.stream().map(index::keyIn).toList()));
        return keys;
    }

    /** In the order in which they were added. */
    List<Row> all() {
        return rows;
    }

    /** Any column may decide a generated one. */
    boolean isKeyColumn(int position) {
        return indexes.stream()
                .flatMap(index -> index.positions().stream())
                .anyMatch(own -> own == position || schema.columns().get(own).isGenerated());
    }

    void add(@Nullable String addresses, List<Value> values) {
        Row row = new Row(addresses, values);
        rows.add(row);
        enter(row);
    }

    /** By the first key that repeats. */
    Optional<Match> find(List<Value> values) {
        for (int i = 0; i < indexes.size(); i++) {
            Index index = indexes.get(i);
            Optional<Row> found = keyOf(values, index).map(index.rows()::get);
            if (found.isPresent()) {
                return Optional.of(new Match(found.get(), index.key(), i == indexes.size() - 1));
            }
        }
        return Optional.empty();
    }

    void remove(Row row) {
        row.removed = true;
        indexes.forEach(
                index -> keyOf(row.values, index).ifPresent(key -> index.rows().remove(key, row)));
    }

    /** Gives a row other values, whose keys no other row here may have. */
    void set(Row row, List<Value> values) {
        remove(row);
        find(values).ifPresent(match -> {
            throw repeated(values, match.key());
        });
        if (schema.keyModel().merges()
                && indexes.stream()
                        .anyMatch(index ->
                                index.key().primary() && !keyOf(values, index).equals(keyOf(row.values, index)))) {
            throw VarveException.notSupported("updating the key of a " + schema.keyModel() + " KEY table");
        }
        row.values = values;
        row.removed = false;
        enter(row);
    }

    VarveException repeated(List<Value> values, TableDefinition.UniqueKey key) {
        return schema.withKey(KeyModel.DUPLICATE, key.columns())
                .repeated(
                        new Tuple(IntStream.range(0, key.columns().size())
                                .mapToObj(i -> KeyForms.cut(
                                        values.get(schema.position(key.columns().get(i))),
                                        key.prefixes().get(i)))
                                .toList()),
                        key.name());
    }

    private void enter(Row row) {
        indexes.forEach(
                index -> keyOf(row.values, index).ifPresent(key -> index.rows().put(key, row)));
    }

    /** Empty if a NULL makes it unlike any other. */
    private Optional<List<Value>> keyOf(List<Value> values, Index index) {
        List<Value> key = index.keyIn(values);
        return key.contains(Value.NULL)
                        && !(index.key().primary() && schema.keyModel().merges())
                ? Optional.empty()
                : Optional.of(index.forms().of(key));
    }
}
