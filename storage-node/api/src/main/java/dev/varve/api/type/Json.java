package dev.varve.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** A JSON value. {@link JsonText} reads and prints them. */
public sealed interface Json {
    /** MySQL keeps an object's keys by length, and then by bytes. */
    Comparator<String> KEY_ORDER =
            Comparator.<String>comparingInt(key -> key.getBytes(UTF_8).length).thenComparing(Value.Text::new);

    record Members(PSortedMap<String, Json> byKey) implements Json {
        public static final Members NONE = new Members(TreePMap.empty(KEY_ORDER));

        public Members with(String key, Json value) {
            return new Members(byKey.plus(key, value));
        }

        public Members without(String key) {
            return new Members(byKey.minus(key));
        }
    }

    record Array(List<Json> items) implements Json {}

    record Text(String value) implements Json {}

    /** A number keeps its spelling, which is all that tells 1 from 1.0 and 1.00. */
    record Numeral(String text) implements Json {}

    enum Word implements Json {
        NULL,
        FALSE,
        TRUE
    }

    /** An array's items; any other value is an array of one. */
    default List<Json> asItems() {
        return this instanceof Array array ? array.items() : List.of(this);
    }

    default boolean isScalar() {
        return !(this instanceof Array || this instanceof Members);
    }

    /** The values directly inside it. */
    default Collection<Json> children() {
        return this instanceof Members object ? object.byKey().values() : isScalar() ? List.of() : asItems();
    }
}
