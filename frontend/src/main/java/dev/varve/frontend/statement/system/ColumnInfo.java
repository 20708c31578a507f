package dev.varve.frontend.statement.system;

import dev.varve.api.table.Column;
import dev.varve.api.type.Measures;
import dev.varve.api.type.TypeKind;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.ddl.DdlPrinter;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column as MySQL's metadata describes it. */
record ColumnInfo(Table table, Column column, int position) {
    static Stream<ColumnInfo> of(Table table) {
        List<Column> columns = table.schema().columns();
        return IntStream.range(0, columns.size()).mapToObj(i -> new ColumnInfo(table, columns.get(i), i + 1));
    }

    String name() {
        return column.name();
    }

    String type() {
        return column.type().declaration().columnSql(column.type());
    }

    String typeName() {
        return type().replaceFirst("(?s)[(< ].*", "");
    }

    String nullable() {
        return column.nullable() ? "YES" : "NO";
    }

    String key() {
        return KeyInfo.of(table)
                .filter(key -> key.column().id() == column.id())
                .map(KeyInfo::mark)
                .filter(mark -> !mark.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** What an account may do with it. */
    String privileges(Access access) {
        Level level = new Level(table.database(), table.name()).ofColumn(name());
        return Names.isInformationSchema(table.database())
                ? "select"
                : Stream.of(Privilege.SELECT, Privilege.INSERT, Privilege.UPDATE, Privilege.REFERENCES)
                        .filter(privilege -> access.has(privilege, level))
                        .map(privilege -> privilege.sql().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(","));
    }

    String extra() {
        return Stream.of(
                        column.isAutoIncrement() ? "auto_increment" : "",
                        column.defaultValue() instanceof Column.Default.CurrentTimestamp
                                        || column.defaultValue() instanceof Column.Default.Computed
                                ? "DEFAULT_GENERATED"
                                : "",
                        column.defaultValue() instanceof Column.Default.Generated generated
                                ? (generated.stored() ? "STORED GENERATED" : "VIRTUAL GENERATED")
                                : "",
                        column.stampsUpdates() ? "on update " + DdlPrinter.clock(column) : "",
                        table.schema().hides(column) ? "INVISIBLE" : "",
                        Objects.toString(column.merge(), ""))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }

    String generation() {
        return column.defaultValue() instanceof Column.Default.Generated generated
                ? generated.formula().sql()
                : "";
    }

    @Nullable
    String charset() {
        return kind().isText() ? column.type().collation().charset() : null;
    }

    @Nullable
    String collation() {
        return kind().isText() ? column.type().collation().sql() : null;
    }

    @Nullable
    Long length() {
        return measures().characters();
    }

    @Nullable
    Long octets() {
        return measures().octets();
    }

    @Nullable
    Integer precision() {
        return measures().precision();
    }

    /** The columns that Doris and StarRocks add, which their connectors select. */
    @Nullable
    Long size() {
        Integer digits = precision();
        return digits == null ? length() : Long.valueOf(digits);
    }

    @Nullable
    Integer fractionDigits() {
        return scale() == null ? timePrecision() : scale();
    }

    @Nullable
    Integer scale() {
        return measures().scale();
    }

    @Nullable
    Integer timePrecision() {
        return measures().timePrecision();
    }

    private Measures measures() {
        return column.type().declaration().measures(column.type());
    }

    private TypeKind kind() {
        return column.type().kind();
    }
}
