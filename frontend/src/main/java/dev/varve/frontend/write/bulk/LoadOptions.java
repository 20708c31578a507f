package dev.varve.frontend.write.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.write.rows.MergeCondition;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Dialect;
import dev.varve.optimizer.statement.Mapping;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** What the headers of a Stream Load, or the same options of a job, ask for, in the spellings of Doris and of StarRocks. */
public record LoadOptions(Options given, Planner planner) {
    /** Headers that would change the data, with the values that ask for nothing. */
    private static final Map<String, Set<String>> NOT_BUILT = Map.of(
            "negative",
            Set.of("false"),
            "empty_field_as_null",
            Set.of("false"),
            "partial_update_new_key_behavior",
            Set.of("append"),
            "unique_key_update_mode",
            Set.of("upsert", "update_fixed_columns", "update_flexible_columns"),
            "sql",
            Set.of(""));

    private static final Pattern STEP =
            Pattern.compile("\\G(?:\\.\"([^\"]*)\"|\\.([^.\\[*\"]+)|\\[(\\d+)]|\\['([^']*)'])");
    private static final int LONGEST_ZSTD_WINDOW_BITS = 27;

    public BulkRequest request(Table table) {
        NOT_BUILT.forEach((name, harmless) -> word(name)
                .filter(value -> !harmless.contains(value))
                .ifPresent(value -> {
                    throw VarveException.notSupported("the header " + name);
                }));
        TableSchema schema = table.schema();

        Format format = format();
        Integer condition = MergeCondition.of(
                given.text("merge_condition")
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .orElse(null),
                schema);
        return new BulkRequest(
                table,
                partitions(),
                null,
                format,
                sequenced(mapping(schema), schema),
                keeps(format),
                condition,
                tolerance() > 0);
    }

    /** A hidden sequence column takes its values from the field that the header names. A visible one can only be named itself. */
    private Mapping sequenced(Mapping mapping, TableSchema schema) {
        String source =
                given.text("function_column.sequence_col").map(String::strip).orElse(null);
        Column sequence = schema.sequenceColumn() == null ? null : schema.column(schema.sequenceColumn());
        if (source == null || (sequence != null && sequence.name().equalsIgnoreCase(source))) {
            return mapping;
        } else if (sequence == null || !schema.hides(sequence)) {
            throw VarveException.notSupported("a function_column.sequence_col other than the table's own");
        }
        return mapping.with(planner.parseMapping(Names.quoted(sequence.name()) + " = " + Names.quoted(source), "")
                .derived()
                .get(0));
    }

    private BulkRequest.Keeps keeps(Format format) {
        String mode = word("unique_key_update_mode").orElse("upsert");
        if (mode.equals("upsert") && !given.flag("partial_columns", "partial_update")) {
            return BulkRequest.Keeps.NONE;
        }
        return format instanceof Format.Json
                        && (mode.equals("update_flexible_columns")
                                || planner.parseMapping(given.text("columns").orElse(""), "")
                                        .fields()
                                        .isEmpty())
                ? BulkRequest.Keeps.ABSENT
                : BulkRequest.Keeps.UNMAPPED;
    }

    private PartitionNames partitions() {
        List<String> ordinary = names("partitions");
        List<String> temporary = names("temporary_partitions");
        if (!ordinary.isEmpty() && !temporary.isEmpty()) {
            throw ErrorCode.INVALID.error("A load takes the header partitions or temporary_partitions, not both");
        }
        return new PartitionNames(temporary.isEmpty() ? ordinary : temporary, !temporary.isEmpty());
    }

    /** The share of the rows that may be bad. */
    public double tolerance() {
        String ratio = word("max_filter_ratio").orElse("0");
        if (!ratio.matches("0?\\.\\d+|0|1(\\.0*)?")) {
            throw ErrorCode.INVALID.error("max_filter_ratio must be from 0 to 1, not '" + ratio + "'");
        }
        return Double.parseDouble(ratio);
    }

    public InputStream decompressed(InputStream body) throws IOException {
        String kind = word("compress_type", "compression", "Content-Encoding").orElse("");
        return switch (kind) {
            case "", "identity", "plain" -> body;
            case "gz", "gzip" -> new GzipCompressorInputStream(body, true);
            case "lz4", "lz4_frame" -> new FramedLZ4CompressorInputStream(body, true);
            case "zstd" -> new ZstdInputStreamNoFinalizer(body).setLongMax(LONGEST_ZSTD_WINDOW_BITS);
            default -> throw VarveException.notSupported("the compression " + kind);
        };
    }

    public Format format() {
        String name = word("format").orElse("csv");
        int headerLines =
                List.of("csv", "csv_with_names", "csv_with_names_and_types").indexOf(name);
        if (name.equals("json")) {
            return new Format.Json(
                    given.flag("strip_outer_array"),
                    pointer(given.text("json_root").orElse("$")),
                    given.text("jsonpaths").map(LoadOptions::pointers).orElse(List.of()));
        } else if (headerLines < 0) {
            throw VarveException.notSupported("the format " + name);
        }
        Dialect dialect = new Dialect(
                bytes(given.text("column_separator").orElse("\t")),
                bytes(""),
                given.text("line_delimiter", "row_delimiter")
                        .map(LoadOptions::bytes)
                        .orElse(null),
                oneByte("enclose"),
                oneByte("escape"),
                false);
        return new Format.Delimited(
                dialect,
                headerLines > 0 ? headerLines : given.number(0, 0, "skip_lines", "skip_header"),
                given.flag("trim_space"),
                given.flag("trim_double_quotes"));
    }

    private Mapping mapping(TableSchema schema) {
        String merge = word("merge_type").orElse("append");
        String mark =
                switch (merge) {
                    case "append" -> "";
                    case "delete" -> "1";
                    case "merge" -> "IF(" + given.required("delete") + ", 1, 0)";
                    default -> throw ErrorCode.INVALID.error("merge_type must be APPEND, DELETE or MERGE");
                };
        if (given.text("delete").isPresent() && !merge.equals("merge")) {
            throw ErrorCode.INVALID.error("The header delete needs merge_type: MERGE");
        }
        Mapping mapping = planner.parseMapping(
                given.text("columns").orElse(""), given.text("where").orElse(""));
        List<String> hidden = names("hidden_columns");
        if (!hidden.stream().allMatch("__DORIS_DELETE_SIGN__"::equalsIgnoreCase)) {
            throw VarveException.notSupported("the hidden_columns " + hidden);
        }
        // Connectors send the header to any table. Their rows have the field only where a table can delete.
        if (mapping.fields().isEmpty() && !hidden.isEmpty() && schema.keyModel().replaces()) {
            mapping = new Mapping(
                    Stream.concat(schema.visibleColumns().stream().map(Column::name), hidden.stream())
                            .toList(),
                    mapping.derived(),
                    mapping.where());
        }
        return mark.isEmpty()
                ? mapping
                : mapping.with(new Mapping.Derived(
                        "__DORIS_DELETE_SIGN__",
                        requireNonNull(planner.parseMapping("", mark).where())));
    }

    private Optional<String> word(String... names) {
        return given.text(names).map(value -> value.strip().toLowerCase(Locale.ROOT));
    }

    private List<String> names(String header) {
        return planner.parseMapping(given.text(header).orElse(""), "").fields();
    }

    private int oneByte(String header) {
        String text = given.text(header).orElse("");
        byte[] bytes = text.length() == 1 ? text.getBytes(UTF_8) : bytes(text).toArray();
        if (bytes.length > 1) {
            throw ErrorCode.WRONG_TERMINATORS.error("The header " + header + " takes one byte");
        }
        return bytes.length == 0 ? Dialect.NONE : bytes[0] & 0xFF;
    }

    /** Written as they are, with escapes for a tab and line breaks, or in hexadecimal. */
    private static ByteString bytes(String text) {
        return ByteString.wrap(
                text.length() < 512 && text.matches("(?i)(\\\\x(\\p{XDigit}{2})+)+")
                        ? HexFormat.of().parseHex(text.replaceAll("(?i)\\\\x", ""))
                        : text.replace("\\t", "\t")
                                .replace("\\n", "\n")
                                .replace("\\r", "\r")
                                .getBytes(UTF_8));
    }

    private static List<JsonPointer> pointers(String array) {
        try {
            return Stream.of(new ObjectMapper().readValue(array, String[].class))
                    .map(LoadOptions::pointer)
                    .toList();
        } catch (JsonProcessingException malformed) {
            throw ErrorCode.INVALID_JSON_PATH.error("jsonpaths must be a JSON array of strings", malformed);
        }
    }

    private static JsonPointer pointer(String path) {
        String steps = path.startsWith("$") ? path.substring(1) : "." + path;
        JsonPointer pointer = JsonPointer.empty();
        int end = 0;
        for (Matcher step = STEP.matcher(steps); step.find(); end = step.end()) {
            pointer = pointer.appendProperty(IntStream.rangeClosed(1, step.groupCount())
                    .mapToObj(step::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow());
        }
        if (end < steps.length() && !steps.equals(".")) {
            throw ErrorCode.INVALID_JSON_PATH.error(
                    "Cannot read the JSON path '" + path + "': it may have only keys and indexes");
        }
        return pointer;
    }
}
