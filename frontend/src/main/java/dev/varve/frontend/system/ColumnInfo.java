package dev.varve.frontend.system;

import dev.varve.api.table.Column;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;
import dev.varve.frontend.account.Access;
import dev.varve.frontend.account.Level;
import dev.varve.frontend.catalog.Names;
import dev.varve.frontend.ddl.DdlPrinter;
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
        return DdlPrinter.typeText(column.type());
    }

    String typeName() {
        return type().replaceFirst("[( ].*", "");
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
        Level level = new Level(table.database(), table.name());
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
                        column.defaultValue() instanceof Column.Default.CurrentTimestamp ? "DEFAULT_GENERATED" : "",
                        column.stampsUpdates() ? "on update " + DdlPrinter.clock(column) : "",
                        Objects.toString(column.merge(), ""))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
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
        if (kind() == TypeKind.TEXT || kind() == TypeKind.BLOB) {
            return column.type().flavor() instanceof Flavor.Sized
                    ? column.type().mostBytes()
                    : 65_535;
        }
        return kind().isText() || kind().isBinary() ? Long.valueOf(column.type().length()) : null;
    }

    @Nullable
    Long octets() {
        return kind() == TypeKind.CHAR || kind() == TypeKind.VARCHAR
                ? Long.valueOf(4L * column.type().length())
                : length();
    }

    @Nullable
    Integer precision() {
        if (!(column.type().flavor() instanceof Flavor.Plain)) {
            return column.type().flavor() instanceof Flavor.Bits bits ? bits.width() : null;
        }
        return switch (kind()) {
            case BOOLEAN, TINYINT -> 3;
            case SMALLINT -> 5;
            case MEDIUMINT -> 7;
            case INT -> 10;
            case BIGINT -> column.type().unsigned() ? 20 : 19;
            case LARGEINT -> 39;
            case DECIMAL -> column.type().length();
            case FLOAT -> 12;
            case DOUBLE -> 22;
            default -> null;
        };
    }

    @Nullable
    Integer scale() {
        return (kind().isInteger() && column.type().flavor() instanceof Flavor.Plain) || kind() == TypeKind.DECIMAL
                ? column.type().scale()
                : null;
    }

    @Nullable
    Integer timePrecision() {
        return kind() == TypeKind.DATETIME || kind() == TypeKind.TIMESTAMP || kind() == TypeKind.TIME
                ? column.type().scale()
                : null;
    }

    private TypeKind kind() {
        return column.type().kind();
    }
}
