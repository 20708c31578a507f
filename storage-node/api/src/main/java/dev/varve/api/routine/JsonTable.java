package dev.varve.api.routine;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.Json;
import dev.varve.api.type.JsonText;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The path and columns of a JSON_TABLE, or of a NESTED PATH inside one. It reaches its routine as JSON. */
public record JsonTable(String path, List<Part> parts) {
    /** The types of its columns are always plain. */
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .registerModule(new SimpleModule().addAbstractTypeMapping(Flavor.class, Flavor.Plain.class));

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    @JsonSubTypes({
        @JsonSubTypes.Type(Ordinal.class),
        @JsonSubTypes.Type(Exists.class),
        @JsonSubTypes.Type(Extracted.class),
        @JsonSubTypes.Type(Nested.class)
    })
    public sealed interface Part {}

    public record Ordinal() implements Part {}

    public record Exists(String path) implements Part {}

    public record Extracted(String name, DataType type, String path, Fallback onEmpty, Fallback onError)
            implements Part {}

    public record Nested(JsonTable table) implements Part {}

    /** ERROR, or else a document to use instead; null is NULL. */
    public record Fallback(boolean fails, @Nullable String document) {}

    public String encode() {
        return MAPPER.valueToTree(this).toString();
    }

    /** Takes a document and an encoded table. Each row is an array with the text of each column, or null. */
    static Json rows(Operands in) {
        try {
            return new Json.Array(MAPPER.readValue(in.text(1), JsonTable.class).rows(in.json(0)).stream()
                    .<Json>map(Json.Array::new)
                    .toList());
        } catch (JsonProcessingException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Nested tables take turns: in a row from one of them, the others' columns are NULL. */
    private List<List<Json>> rows(Json document) {
        List<List<Json>> rows = new ArrayList<>();
        int ordinal = 0;
        for (Json item : JsonPath.parse(path).values(document)) {
            ordinal++;
            List<Json> own = new ArrayList<>();
            Map<Integer, JsonTable> nestedAt = new TreeMap<>();
            for (Part part : parts) {
                if (part instanceof Nested nested) {
                    nestedAt.put(own.size(), nested.table());
                    own.addAll(Collections.nCopies(nested.table().width(), Json.Word.NULL));
                } else if (part instanceof Extracted column) {
                    own.add(cell(column, item));
                } else {
                    own.add(new Json.Text(Integer.toString(
                            part instanceof Exists exists
                                    ? Math.min(
                                            1,
                                            JsonPath.parse(exists.path())
                                                    .find(item)
                                                    .size())
                                    : ordinal)));
                }
            }
            int before = rows.size();
            nestedAt.forEach((start, table) -> table.rows(item).forEach(inner -> {
                List<Json> row = new ArrayList<>(own);
                Collections.copy(row.subList(start, row.size()), inner);
                rows.add(row);
            }));
            if (rows.size() == before) {
                rows.add(own);
            }
        }
        return rows;
    }

    private int width() {
        return parts.stream()
                .mapToInt(part -> part instanceof Nested nested ? nested.table().width() : 1)
                .sum();
    }

    private static Json cell(Extracted column, Json item) {
        List<Json> found = JsonPath.parse(column.path()).values(item);
        if (found.isEmpty()) {
            return instead(
                    column,
                    column.onEmpty(),
                    () -> ErrorCode.JSON_TABLE_MISSING.error(
                            "Missing value for JSON_TABLE column '" + column.name() + "'"));
        }
        try {
            return converted(column, found.size() == 1 ? found.get(0) : new Json.Array(found));
        } catch (VarveException unfit) {
            return instead(column, column.onError(), () -> unfit);
        }
    }

    private static Json instead(Extracted column, Fallback fallback, Supplier<VarveException> error) {
        if (fallback.fails()) {
            throw error.get();
        }
        return fallback.document() == null ? Json.Word.NULL : converted(column, JsonText.read(fallback.document()));
    }

    private static Json converted(Extracted column, Json value) {
        DataType type = column.type();
        if (value == Json.Word.NULL) {
            return value;
        } else if (type.kind() == TypeKind.JSON) {
            return new Json.Text(JsonText.print(value));
        } else if (!value.isScalar()) {
            throw ErrorCode.JSON_TABLE_NOT_SCALAR.error(
                    "Can't store an array or an object in the scalar column '" + column.name() + "'");
        }
        Value given = value instanceof Json.Word && type.kind().isNumeric()
                ? Value.of(value == Json.Word.TRUE ? 1 : 0)
                : value instanceof Json.Numeral number
                                && type.kind().isInteger()
                                && number.text().contains(".")
                        ? new Value.Real(Double.parseDouble(number.text()))
                        : Value.of(JsonText.unquoted(value));
        return new Json.Text(
                ValueText.of(new Assignment(column.name(), type, true, ZoneOffset.UTC).convert(given, 1), type));
    }
}
