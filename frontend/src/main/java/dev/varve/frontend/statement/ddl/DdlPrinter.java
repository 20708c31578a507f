package dev.varve.frontend.statement.ddl;

import dev.varve.api.table.Bounds;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.BoundsText;
import dev.varve.frontend.job.retention.RowTtl;
import dev.varve.frontend.write.constraint.ConstraintText;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.Partitioning.Spelling;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.TtlOptions;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the CREATE TABLE that makes an equal, empty table. Tools parse this text line by line, so the layout is MySQL's:
 * a column is a line that starts with two spaces and a backquote, and the options start with a parenthesis and a space.
 *
 * @param zone in which TIMESTAMP defaults are written
 */
public record DdlPrinter(Table table, ZoneId zone) {
    public static String name(String name) {
        return Names.quoted(name);
    }

    public static String string(String text) {
        return quote(text, '\'');
    }

    /** In MySQL's layout, in which mysqldump replaces parts. */
    public static String view(View view, String query) {
        if (view.isMaterialized()) {
            return materializedView(view, query);
        }
        return "CREATE ALGORITHM=UNDEFINED DEFINER=" + Names.quoted(view.definer()) + " SQL SECURITY "
                + (view.asInvoker() ? "INVOKER" : "DEFINER") + " VIEW " + name(view.name())
                + (view.columns().equals(view.selected())
                        ? ""
                        : " " + list(view.columns().stream().map(DdlPrinter::name)))
                + " AS " + query;
    }

    private static String materializedView(View view, String query) {
        Materialization how = view.materialized();
        return Stream.of(
                        "CREATE MATERIALIZED VIEW " + name(view.name()),
                        view.columns().equals(view.selected())
                                ? ""
                                : list(view.columns().stream().map(DdlPrinter::name)),
                        how.comment().isEmpty() ? "" : "COMMENT " + quote(how.comment(), '"'),
                        how.clauses(),
                        how.rollupOf() != null && !how.lags() ? "" : "REFRESH " + refresh(how.refresh()),
                        how.properties().isEmpty()
                                ? ""
                                : "PROPERTIES " + list(how.properties().stream().map(DdlPrinter::property)),
                        "AS " + query)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }

    public static String refresh(Materialization.Refresh refresh) {
        if (refresh instanceof Materialization.Every every) {
            return "ASYNC " + (every.start() == null ? "" : "START('" + ValueText.of(Value.of(every.start())) + "') ")
                    + "EVERY (INTERVAL " + every.count() + " " + every.unit() + ")";
        }
        return refresh instanceof Materialization.Manual ? "MANUAL" : "ASYNC";
    }

    private static String quote(String text, char quote) {
        return quote
                + text.replace("\\", "\\\\")
                        .replace("" + quote, "\\" + quote)
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\0", "\\0")
                + quote;
    }

    /** A column's default as information_schema shows it; null for none. */
    public static @Nullable String defaultText(Column column, ZoneId zone) {
        if (column.defaultValue() instanceof Column.Default.Constant constant) {
            Value value = constant.value();
            if (column.type().kind() == TypeKind.TIMESTAMP) {
                value = Value.of(LocalDateTime.ofInstant(
                        value.asDateTime().toLocalDateTime().toInstant(ZoneOffset.UTC), zone));
            }
            return column.type().flavor() instanceof Flavor.Bits
                    ? "b'" + value.asDecimal().toBigInteger().toString(2) + "'"
                    : ValueText.of(value, column.type());
        } else if (column.defaultValue() instanceof Column.Default.Computed computed) {
            return computed.formula().sql();
        } else if (column.defaultValue() instanceof Column.Default.ZeroDate) {
            return column.type().kind() == TypeKind.DATE ? "0000-00-00" : "0000-00-00 00:00:00";
        }
        return column.defaultValue() instanceof Column.Default.CurrentTimestamp ? clock(column) : null;
    }

    /** The statement's time, at a column's precision. */
    public static String clock(Column column) {
        int scale = column.type().hidesZeroFraction() ? 0 : column.type().scale();
        return "CURRENT_TIMESTAMP" + (scale == 0 ? "" : "(" + scale + ")");
    }

    public String print() {
        TableDefinition definition = table.definition();
        TableSchema schema = table.schema();
        List<String> items = new ArrayList<>(
                schema.visibleColumns().stream().map(this::column).toList());
        if (schema.keyModel() == KeyModel.CHECKED) {
            items.add("PRIMARY KEY " + columns(schema.keyColumns()));
        }
        definition.constraints().stream()
                .filter(Constraint.Unique.class::isInstance)
                .forEach(key -> items.add(ConstraintText.sql(key)));
        definition.indexes().forEach(index -> items.add(index(index)));
        definition.constraints().stream()
                .filter(rule -> !(rule instanceof Constraint.Unique))
                .forEach(rule -> items.add(ConstraintText.sql(rule)));

        List<String> clauses = new ArrayList<>();
        if (definition.keyClause() && schema.keyModel() != KeyModel.CHECKED) {
            clauses.add(schema.keyModel() + " KEY" + columns(schema.keyColumns()));
        }
        int commentPlace = clauses.size();
        if (table.isPartitioned()) {
            clauses.add(partitioning());
        }
        TableDefinition.Distribution distribution = definition.distribution();
        if (distribution != null) {
            clauses.add("DISTRIBUTED BY "
                    + (schema.hashColumns().isEmpty() ? "RANDOM" : "HASH" + columns(schema.hashColumns()))
                    + buckets(distribution));
        }
        if (definition.orderBy()) {
            clauses.add("ORDER BY " + columns(schema.sortColumns()));
        }
        RowTtl.declared(definition)
                .ifPresent(ttl -> clauses.add(
                        "TTL = " + ttl.text(schema) + (RowTtl.isEnabled(definition) ? "" : " TTL_ENABLE = 'OFF'")));
        List<Property> properties = new ArrayList<>(definition.properties());
        properties.removeIf(property -> TtlOptions.isOne(property.name()));
        Optional.ofNullable(schema.partitionExpressions().zone())
                .ifPresent(own -> properties.add(
                        new Property(PartitionKeys.ZONE, own.equals(ZoneOffset.UTC) ? "+00:00" : own.getId())));
        if (!properties.isEmpty()) {
            clauses.add("PROPERTIES " + block(properties.stream().map(DdlPrinter::property), ""));
        }
        Collation collation = definition.collation();
        // Without it, a copy would take its database's collation. Doris and StarRocks pass over the comment.
        String text = "DEFAULT CHARSET=" + collation.charset() + " COLLATE=" + collation.sql();
        String engine = (clauses.isEmpty() ? "ENGINE=InnoDB" : "ENGINE=OLAP")
                + (definition.nextNumber() > 1 && schema.autoIncrement().isPresent()
                        ? " AUTO_INCREMENT=" + definition.nextNumber()
                        : "")
                + (clauses.isEmpty() || !collation.isBytes() ? " " + text : " /*!40101 " + text + " */");
        if (!definition.comment().isEmpty() && clauses.isEmpty()) {
            engine += " COMMENT=" + quote(definition.comment(), '\'');
        } else if (!definition.comment().isEmpty()) {
            clauses.add(commentPlace, "COMMENT " + quote(definition.comment(), '\''));
        }
        clauses.add(0, "CREATE TABLE " + name(table.name()) + " " + block(items.stream(), "  ") + " " + engine);
        return String.join("\n", clauses);
    }

    /** AUTO is Doris' word, and would make a bare DATETIME round. */
    private String buckets(TableDefinition.Distribution distribution) {
        boolean keepsFractions = table.schema().types().stream().anyMatch(DataType::hidesZeroFraction);
        return distribution.buckets() == null && keepsFractions
                ? ""
                : " BUCKETS " + Objects.toString(distribution.buckets(), "AUTO");
    }

    private String column(Column column) {
        DataType type = column.type();
        boolean bareWouldDiffer = type.kind() == TypeKind.DATETIME
                && (type.scale() == 0 || type.hidesZeroFraction())
                && type.hidesZeroFraction() != BareDatetime.keepsFraction(table.definition());
        StringBuilder text = new StringBuilder(name(column.name()) + " "
                + (bareWouldDiffer
                        ? "datetime(" + type.scale() + ")"
                        : type.declaration().columnSql(type)));
        if (type.kind().isText() && type.collation() != table.definition().collation()) {
            text.append(" CHARACTER SET ")
                    .append(type.collation().charset())
                    .append(" COLLATE ")
                    .append(type.collation().sql());
        }
        if (column.merge() != null) {
            text.append(' ').append(column.merge());
        }
        if (column.defaultValue() instanceof Column.Default.Generated generated) {
            return text + " GENERATED ALWAYS AS (" + generated.formula().sql()
                    + (generated.stored() ? ") STORED" : ") VIRTUAL") + (column.nullable() ? "" : " NOT NULL")
                    + comment(column.comment());
        }
        text.append(column.nullable() ? "" : " NOT NULL");
        String defaultText = defaultText(column, zone);
        if (column.defaultValue() instanceof Column.Default.Constant constant
                && constant.value() instanceof Value.Bytes bytes) {
            text.append(" DEFAULT x'").append(bytes.value()).append('\'');
        } else if (column.defaultValue() instanceof Column.Default.Computed) {
            text.append(" DEFAULT (").append(defaultText).append(')');
        } else if (defaultText != null) {
            text.append(" DEFAULT ")
                    .append(
                            !(column.defaultValue() instanceof Column.Default.CurrentTimestamp)
                                            && !(type.flavor() instanceof Flavor.Bits)
                                    ? quote(defaultText, '\'')
                                    : defaultText);
        } else if (column.nullable()) {
            text.append(" DEFAULT NULL");
        }
        return text
                + (column.isAutoIncrement() ? " AUTO_INCREMENT" : "")
                + (column.stampsUpdates()
                        ? " ON UPDATE " + clock(column)
                                + (bareWouldDiffer && type.scale() > 0 ? "(" + type.scale() + ")" : "")
                        : "")
                + comment(column.comment());
    }

    private static String index(TableDefinition.Index index) {
        return "KEY " + name(index.name()) + " " + list(index.columns().stream().map(DdlPrinter::name))
                + (index.using() == null ? "" : " USING " + index.using())
                + (index.properties().isEmpty()
                        ? ""
                        : " PROPERTIES " + list(index.properties().stream().map(DdlPrinter::property)))
                + comment(index.comment());
    }

    private String partitioning() {
        Partitioning partitioning = table.definition().partitioning();
        boolean computed = !table.schema().partitionExpressions().isEmpty();
        List<String> key = table.schema().partitionKey().stream()
                .map(part -> computed ? part.name() : name(part.name()))
                .toList();
        String columns = list(key.stream());
        if (partitioning instanceof Partitioning.Hashed hashed) {
            List<String> names =
                    table.partitions().all().stream().map(Partition::name).toList();
            return "PARTITION BY " + hashed.method() + " (" + hashed.operands() + ") PARTITIONS " + hashed.count()
                    + (IntStream.range(0, names.size())
                                    .allMatch(i -> names.get(i).equals("p" + i))
                            ? ""
                            : " " + list(names.stream().map(each -> "PARTITION " + name(each))));
        }
        List<String> declared = table.partitions().all().stream()
                .filter(partition -> !partition.madeByLoad())
                .map(this::partition)
                .toList();
        String list = declared.isEmpty() ? " ()" : " " + block(declared.stream(), "");
        String optionalList = declared.isEmpty() ? "" : list;
        if (partitioning instanceof Partitioning.AutoRange auto) {
            String column = key.get(0);
            String unit = auto.unit().name().toLowerCase(Locale.ROOT);
            if (auto.spelling() == Spelling.DORIS) {
                return "AUTO PARTITION BY RANGE (date_trunc(" + column + ", '" + unit + "'))" + list;
            }
            return "PARTITION BY "
                    + (auto.sliced()
                            ? "time_slice(" + column + ", INTERVAL " + auto.count() + " " + unit + ")"
                            : "date_trunc('" + unit + "', " + column + ")")
                    + optionalList;
        } else if (partitioning instanceof Partitioning.AutoList auto) {
            return auto.spelling() == Spelling.DORIS
                    ? "AUTO PARTITION BY LIST " + columns + list
                    : "PARTITION BY " + columns + optionalList;
        }
        return "PARTITION BY " + (partitioning.isRange() ? "RANGE " : "LIST ") + columns + list;
    }

    private String partition(Partition partition) {
        String start = "PARTITION " + name(partition.name()) + " VALUES ";
        if (partition.bounds() instanceof Bounds.Range range) {
            Tuple upper = range.upper();
            return start + "[" + list(values(range.lower(), "MINVALUE")) + ", "
                    + (upper == null ? "(MAXVALUE)" : list(values(upper, "MINVALUE"))) + ")";
        }
        return start + "IN "
                + list(((Bounds.Listed) partition.bounds())
                        .tuples().stream()
                                .map(tuple -> tuple.size() == 1
                                        ? values(tuple, "NULL").findFirst().orElseThrow()
                                        : list(values(tuple, "NULL"))));
    }

    private Stream<String> values(Tuple tuple, String nullText) {
        return IntStream.range(0, tuple.size())
                .mapToObj(i ->
                        tuple.get(i).isNull() ? nullText : quote(BoundsText.value(tuple, i, table.schema()), '\''));
    }

    private String columns(List<Integer> ids) {
        return list(table.schema().columns(ids).stream().map(column -> name(column.name())));
    }

    private static String property(Property property) {
        return quote(property.name(), '"') + " = " + quote(property.value(), '"');
    }

    private static String comment(String comment) {
        return comment.isEmpty() ? "" : " COMMENT " + quote(comment, '\'');
    }

    private static String list(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "(", ")"));
    }

    private static String block(Stream<String> lines, String indent) {
        return lines.collect(Collectors.joining(",\n" + indent, "(\n" + indent, "\n)"));
    }
}
