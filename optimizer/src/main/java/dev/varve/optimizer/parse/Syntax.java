package dev.varve.optimizer.parse;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.rex.Notation;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.VersionClause;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** The parts of a query that Calcite's tree has no node for, as written. {@link SyntaxNode} carries them in that tree. */
public sealed interface Syntax {

    record Literal(TypedValue value, Notation notation) implements Syntax {
        static Literal of(Value value) {
            return new Literal(TypedValue.of(value), Notation.PLAIN);
        }
    }

    /** A column's name, last, after its table's and its database's where written. */
    record Name(List<String> parts) implements Syntax {
        public String column() {
            return parts.get(parts.size() - 1);
        }

        public List<String> qualifier() {
            return parts.subList(0, parts.size() - 1);
        }

        @Override
        public String toString() {
            return parts.get(0).equals(ParsedUpdate.INSERTED) ? "VALUES(" + column() + ")" : String.join(".", parts);
        }
    }

    record UserVariable(String name) implements Syntax {}

    /** {@code @name := value}. */
    record Assignment(String name, Syntax value) implements Syntax {}

    /** A value that is read back from the variable to which the same row assigned it. */
    record Held(Syntax value) implements Syntax {}

    record SystemVariable(String name, boolean global) implements Syntax {}

    /**
     * A function or an operator, by its name in upper case. A keyword among the arguments, such as a unit, is a text literal.
     *
     * @param window the window of an OVER clause
     */
    record Call(
            String name,
            List<Syntax> arguments,
            boolean distinct,
            List<SqlNode> orderBy,
            @Nullable SqlWindow window) implements Syntax {
        static Call of(String name, Syntax... arguments) {
            return of(name, List.of(arguments));
        }

        static Call of(String name, List<Syntax> arguments) {
            return new Call(name, arguments, false, List.of(), null);
        }
    }

    record Cast(Syntax operand, DataType type) implements Syntax {}

    record Interval(Syntax amount, String unit) implements Syntax {}

    /** One that is {@code named} has the word ROW, and is a struct where one value is wanted. */
    record Row(List<Syntax> items, boolean named) implements Syntax {}

    record InList(Syntax operand, List<Syntax> items) implements Syntax {}

    record Subquery(SqlNode query) implements Syntax {}

    record Exists(SqlNode query) implements Syntax {}

    /** A comparison with ANY or ALL of a query's rows. IN is {@code = ANY}. */
    record Quantified(Syntax operand, String comparison, boolean all, SqlNode query) implements Syntax {}

    record SelectItem(Syntax expression, String label, boolean aliased) implements Syntax {}

    /** All that a GROUP BY with ROLLUP, CUBE or GROUPING SETS holds. Each set is a list of places among the keys. */
    record GroupingSets(List<Syntax> keys, List<List<Integer>> sets) implements Syntax {}

    /** {@code *}, without some columns. */
    record Star(List<String> qualifier, List<String> except) implements Syntax {
        public Star(List<String> qualifier) {
            this(qualifier, List.of());
        }
    }

    /** The keys of GROUP BY ALL. */
    record AllItems() implements Syntax {}

    record Lambda(List<String> parameters, Syntax body) implements Syntax {}

    /** A function in FROM. If it is {@code outer}, it gives a row of NULLs in place of none. */
    record TableFunction(Call call, String alias, List<String> columns, boolean outer) implements Syntax {}

    /** {@code offset} is where the name starts in the text. */
    record TableReference(
            TableName table,
            PartitionNames partitions,
            String alias,
            int offset,
            @Nullable VersionClause version) implements Syntax {}

    record DerivedTable(SqlNode query, String alias, List<String> columns, boolean lateral) implements Syntax {}

    /** Files outside the store, in FROM. */
    record Files(FileCall call, String alias) implements Syntax {}

    record Dual() implements Syntax {}

    /** The rows of a SHOW statement. */
    record ShownRows() implements Syntax {}
}
