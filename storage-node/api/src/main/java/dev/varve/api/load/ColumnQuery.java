package dev.varve.api.load;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How to compute a column's expression.
 *
 * @param inputs the positions of the columns that it reads
 * @param query its one input is constant rows, each those columns and a number. It gives the value and that number
 * @param varies whether equal inputs can give different values
 */
public record ColumnQuery(Column column, List<Integer> inputs, Fragment query, ZoneId zone, boolean varies) {
    /** The stored value for each of some lists of inputs. {@code firstRow} is for errors. */
    public List<Value> values(List<List<Value>> rows, long firstRow, Function<Fragment, List<List<Value>>> engine) {
        Map<List<Value>, Integer> numbers = new HashMap<>();
        List<List<Value>> asked = new ArrayList<>();
        Function<List<Value>, Integer> ask = row -> {
            asked.add(Stream.concat(row.stream(), Stream.of(Value.of(asked.size())))
                    .toList());
            return asked.size() - 1;
        };
        List<Integer> numberOfRow = rows.stream()
                .map(row -> varies ? ask.apply(row) : numbers.computeIfAbsent(row, ask))
                .toList();
        Value[] computed = new Value[asked.size()];
        Fragment.ConstantRows input = (Fragment.ConstantRows) query.inputs().get(0);
        if (!asked.isEmpty()) {
            engine.apply(query.with(0, new Fragment.ConstantRows(input.name(), input.types(), asked)))
                    .forEach(row -> computed[(int) ((Value.Int) row.get(1)).value()] = row.get(0));
        }
        Assignment assignment = column.assignment(zone);
        return IntStream.range(0, rows.size())
                .mapToObj(row -> assignment.convert(
                        computed[numberOfRow.get(row)], query.outputTypes().get(0), firstRow + row))
                .toList();
    }
}
