package dev.varve.client.importing;

import dev.varve.client.TableName;
import java.util.List;
import java.util.stream.Stream;

/** The keys in a SHOW CREATE TABLE. MariaDB's information_schema hides foreign keys from an account that may only read. */
final class ShownKeys {
    private ShownKeys() {}

    /** Its columns; none if there is none. */
    static List<String> primary(String shown) {
        return elements(shown)
                .filter(words -> words.get(0).equals("PRIMARY"))
                .flatMap(words -> names(words.get(2)).stream())
                .toList();
    }

    static List<Cascade> cascades(String shown, String database) {
        return elements(shown)
                .filter(words ->
                        words.get(0).equals("CONSTRAINT") && words.get(2).equals("FOREIGN"))
                .map(words -> cascade(words, database))
                .filter(key -> key.onDelete() != Cascade.Action.NONE || key.onUpdate() != Cascade.Action.NONE)
                .toList();
    }

    /** CONSTRAINT name FOREIGN KEY (columns) REFERENCES parent (columns), and the actions. */
    private static Cascade cascade(List<String> words, String database) {
        List<String> parent = ShownSql.tokens(words.get(6));
        String actions = String.join(" ", words.subList(8, words.size()));
        return new Cascade(
                ShownSql.value(words.get(1)),
                names(words.get(4)),
                new TableName(
                        parent.size() == 1 ? database : ShownSql.value(parent.get(0)),
                        ShownSql.value(parent.get(parent.size() - 1))),
                names(words.get(7)),
                action(actions, "ON DELETE"),
                action(actions, "ON UPDATE"));
    }

    private static Cascade.Action action(String actions, String event) {
        if (actions.contains(event + " CASCADE")) {
            return Cascade.Action.CASCADE;
        }
        return actions.contains(event + " SET NULL") ? Cascade.Action.SET_NULL : Cascade.Action.NONE;
    }

    private static Stream<List<String>> elements(String shown) {
        return ShownSql.items(ShownSql.words(shown).get(3)).stream().map(ShownSql::words);
    }

    private static List<String> names(String parenthesized) {
        return ShownSql.items(parenthesized).stream().map(ShownSql::value).toList();
    }
}
