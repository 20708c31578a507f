package dev.varve.client.importing;

import dev.varve.client.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A view, as a statement that makes it in the current database. */
record SourceView(String name, String create) {
    /**
     * From SHOW CREATE VIEW. MySQL's accounts are not Varve's, so the definer goes; and since Varve's views are never written to,
     * so does the check option. Tables of the view's own database lose that qualifier, for the database may get another name.
     */
    static SourceView of(String name, String shown, String database, Collection<String> tables) {
        List<String> tokens = ShownSql.tokens(shown.replaceFirst(" WITH (CASCADED|LOCAL) CHECK OPTION$", ""));
        Set<String> quoted = tables.stream().map(TableName::identifier).collect(Collectors.toSet());
        StringBuilder sql = new StringBuilder("CREATE ");
        int at = tokens.indexOf("SQL");
        while (at < tokens.size()) {
            if (at + 2 < tokens.size()
                    && tokens.get(at).equals(TableName.identifier(database))
                    && tokens.get(at + 1).equals(".")
                    && quoted.contains(tokens.get(at + 2))) {
                at += 2;
            }
            sql.append(tokens.get(at++));
        }
        return new SourceView(name, sql.toString());
    }
}
