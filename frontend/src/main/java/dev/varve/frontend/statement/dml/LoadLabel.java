package dev.varve.frontend.statement.dml;

import dev.varve.api.VarveException;
import dev.varve.api.type.Words;
import dev.varve.frontend.base.Names;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Broker Load's {@code LOAD LABEL label (DATA INFILE (...) INTO TABLE t ...) WITH BROKER (...)}, in the spellings of Doris and of StarRocks.
 *
 * @param storage how to reach S3; it may hold secrets
 */
public record LoadLabel(TableName label, List<Data> data, List<Property> storage, List<Property> properties)
        implements Command {
    public static final Syntax<LoadLabel> SYNTAX =
            new Syntax<>(LoadLabel.class, List.of("LOAD", "LABEL"), LoadLabel::read);

    private static final List<String> TEXT_OPTIONS = List.of("SKIP_HEADER", "TRIM_SPACE", "ENCLOSE", "ESCAPE");

    /**
     * One DATA INFILE.
     *
     * @param clauses as the headers of a Stream Load that mean the same
     * @param properties its own, which Doris allows
     */
    record Data(
            List<String> paths,
            TableName table,
            List<String> fromPath,
            List<Property> clauses,
            boolean filtersFields,
            List<Property> properties) {}

    @Override
    public String toString() {
        return "LOAD LABEL " + label;
    }

    private static LoadLabel read(Words in) {
        TableName label = in.tableName();
        List<Data> data = list(in, () -> data(in));
        List<Property> storage = List.of();
        if (in.accept("WITH")) {
            String kind = in.word();
            if (!kind.equals("BROKER") && !kind.equals("S3")) {
                throw VarveException.notSupported("LOAD LABEL WITH " + kind);
            } else if (kind.equals("BROKER") && !in.at("(") && !in.at("PROPERTIES") && !in.atStatementEnd()) {
                in.nameOrString();
            }
            storage = in.at("(") && !in.accept("(", ")") ? in.propertyList() : List.of();
        }
        List<Property> properties = in.accept("PROPERTIES") ? in.propertyList() : List.of();
        if (in.accept("COMMENT")) {
            in.string();
        }
        return new LoadLabel(label, data, storage, properties);
    }

    private static Data data(Words in) {
        List<Property> clauses = new ArrayList<>();
        BiConsumer<String, String> add = (header, text) -> clauses.add(new Property(header, text));
        if (!in.at("DATA")) {
            add.accept("merge_type", in.word());
        }
        in.expect("DATA");
        if (in.at("FROM")) {
            throw VarveException.notSupported("LOAD LABEL with DATA FROM TABLE; use INSERT ... SELECT");
        }
        in.expect("INFILE");
        List<String> paths = list(in, in::string);
        if (in.accept("NEGATIVE")) {
            throw VarveException.notSupported("a NEGATIVE load");
        }
        in.expect("INTO", "TABLE");
        TableName table = in.tableName();
        String temporary = in.accept("TEMPORARY") ? "temporary_" : "";
        if (in.accept("PARTITION") || in.accept("PARTITIONS")) {
            add.accept(temporary + "partitions", in.at("(") ? in.mappingText() : Names.quoted(in.name()));
        }
        readFormat(in, add);
        List<String> columns = new ArrayList<>(in.at("(") ? List.of(in.mappingText()) : List.of());
        List<String> fromPath = in.accept("COLUMNS", "FROM", "PATH", "AS") ? list(in, in::name) : List.of();
        if (in.accept("SET")) {
            columns.add(in.mappingText());
        }
        add.accept("columns", String.join(", ", columns));
        boolean filtersFields = in.accept("PRECEDING", "FILTER");
        List<String> conditions = new ArrayList<>(filtersFields ? List.of(in.expressionText()) : List.of());
        if (in.accept("WHERE")) {
            conditions.add(in.expressionText());
        }
        add.accept(
                "where",
                conditions.stream().map(condition -> "(" + condition + ")").collect(Collectors.joining(" AND ")));
        if (in.accept("DELETE", "ON")) {
            add.accept("delete", in.expressionText());
        }
        if (in.accept("ORDER", "BY")) {
            add.accept("function_column.sequence_col", in.name());
        }
        return new Data(
                paths,
                table,
                fromPath,
                clauses,
                filtersFields,
                in.accept("PROPERTIES") ? in.propertyList() : List.of());
    }

    private static void readFormat(Words in, BiConsumer<String, String> add) {
        if (in.accept("COLUMNS", "TERMINATED", "BY")) {
            add.accept("column_separator", in.string());
        }
        if (in.accept("ROWS", "TERMINATED", "BY") || in.accept("LINES", "TERMINATED", "BY")) {
            add.accept("row_delimiter", in.string());
        }
        if (in.accept("FORMAT", "AS")) {
            add.accept("format", in.nameOrString());
        }
        if (in.accept("COMPRESS_TYPE", "AS")) {
            add.accept("compress_type", in.nameOrString());
        }
        Optional<String> first =
                TEXT_OPTIONS.stream().filter(name -> in.accept("(", name, "=")).findFirst();
        for (Optional<String> option = first;
                option.isPresent();
                option = TEXT_OPTIONS.stream()
                        .filter(name -> in.accept(name, "="))
                        .findFirst()) {
            add.accept(
                    option.get(),
                    switch (option.get()) {
                        case "SKIP_HEADER" -> Long.toString(in.unsignedLong());
                        case "TRIM_SPACE" -> in.word();
                        default -> in.string();
                    });
            in.accept(",");
        }
        if (first.isPresent()) {
            in.expect(")");
        }
    }

    private static <T> List<T> list(Words in, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        in.expect("(");
        do {
            items.add(item.get());
        } while (in.accept(","));
        in.expect(")");
        return items;
    }

    @Override
    public boolean isAudited() {
        return false;
    }
}
