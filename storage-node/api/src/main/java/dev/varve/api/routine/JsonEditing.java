package dev.varve.api.routine;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The routines that make one JSON document from others. */
final class JsonEditing {
    /** What a function does with one path and value. */
    interface Edit {
        Json apply(Json document, JsonPath path, Json value);
    }

    private JsonEditing() {}

    /** Takes a document, and then pairs of a path and a value. */
    static Json edit(Operands in, Edit edit) {
        Json document = in.json(0);
        for (int i = 1; i < in.size(); i += 2) {
            document = edit.apply(document, JsonPath.single(in.text(i)), in.json(i + 1));
        }
        return document;
    }

    static Json set(Json document, JsonPath path, Json value) {
        return path.find(document).isEmpty() ? insert(document, path, value) : replace(document, path, value);
    }

    static Json replace(Json document, JsonPath path, Json value) {
        return path.update(document, old -> value);
    }

    static Json insert(Json document, JsonPath path, Json value) {
        if (!path.find(document).isEmpty()) {
            return document;
        }
        return path.parent()
                .update(
                        document,
                        parent -> path.last() instanceof JsonPath.Key key
                                ? (parent instanceof Json.Members object ? object.with(key.name(), value) : parent)
                                : inserted(parent, (JsonPath.Cell) path.last(), value));
    }

    static Json append(Json document, JsonPath path, Json value) {
        return path.update(document, old -> inserted(old, new JsonPath.Cell(Integer.MAX_VALUE), value));
    }

    static Json insertItem(Json document, JsonPath path, Json value) {
        if (path.steps().isEmpty() || !(path.last() instanceof JsonPath.Cell cell)) {
            throw ErrorCode.JSON_PATH_NOT_A_CELL.error("A path expression is not a path to a cell in an array.");
        }
        return path.parent()
                .update(document, parent -> parent instanceof Json.Array ? inserted(parent, cell, value) : parent);
    }

    private static Json inserted(Json array, JsonPath.Cell place, Json value) {
        List<Json> items = new ArrayList<>(array.asItems());
        items.add(Math.max(0, Math.min(place.in(items), items.size())), value);
        return new Json.Array(items);
    }

    static Json remove(Operands in) {
        Json document = in.json(0);
        for (String written : in.from(1)) {
            JsonPath path = JsonPath.single(written);
            if (path.steps().isEmpty()) {
                throw ErrorCode.JSON_ROOT_PATH.error("The path expression '$' is not allowed in this context.");
            }
            document = path.parent().update(document, parent -> without(parent, path.last()));
        }
        return document;
    }

    private static Json without(Json parent, JsonPath.Step step) {
        if (parent instanceof Json.Array array && step instanceof JsonPath.Cell cell) {
            List<Json> items = array.items();
            return new Json.Array(IntStream.range(0, items.size())
                    .filter(i -> i != cell.in(items))
                    .mapToObj(items::get)
                    .toList());
        }
        return parent instanceof Json.Members object && step instanceof JsonPath.Key key
                ? object.without(key.name())
                : parent;
    }

    /** Takes pairs of a key and a value. */
    static Json object(Operands in) {
        Json.Members object = Json.Members.NONE;
        for (int i = 0; i < in.size(); i += 2) {
            object = object.with(in.text(i), in.json(i + 1));
        }
        return object;
    }

    static Json patch(Json target, Json patch) {
        if (!(patch instanceof Json.Members changes)) {
            return patch;
        }
        Json.Members result = target instanceof Json.Members object ? object : Json.Members.NONE;
        for (Map.Entry<String, Json> change : changes.byKey().entrySet()) {
            String key = change.getKey();
            result = change.getValue() == Json.Word.NULL
                    ? result.without(key)
                    : result.with(key, patch(result.byKey().getOrDefault(key, Json.Word.NULL), change.getValue()));
        }
        return result;
    }

    static Json merge(Json left, Json right) {
        if (!(left instanceof Json.Members first && right instanceof Json.Members second)) {
            return new Json.Array(Stream.concat(left.asItems().stream(), right.asItems().stream())
                    .toList());
        }
        Json.Members result = first;
        for (Map.Entry<String, Json> member : second.byKey().entrySet()) {
            Json held = first.byKey().get(member.getKey());
            result = result.with(member.getKey(), held == null ? member.getValue() : merge(held, member.getValue()));
        }
        return result;
    }
}
