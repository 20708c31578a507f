package dev.varve.optimizer.parse;

import dev.varve.api.type.Collation;
import java.util.ArrayList;
import java.util.List;

/** Keeps the meaning of a view that a catalog of format 1 or 2 holds. There, whatever did not name a collation that ignores case compared as bytes. */
public final class StoredViews {
    private static final String BYTES = Collation.BYTES.sql();

    private StoredViews() {}

    /** The query with that collation named wherever it now would not apply. */
    public static String upgraded(String sql) {
        List<Lexeme> tokens = new ArrayList<>();
        Lexer lexer = new Lexer(sql);
        for (Lexeme token = lexer.next();
                token.type != Lexeme.Type.END && token.type != Lexeme.Type.MALFORMED;
                token = lexer.next()) {
            tokens.add(token);
        }
        StringBuilder upgraded = new StringBuilder(sql);
        for (int i = tokens.size() - 1; i > 0; i--) {
            Lexeme before = tokens.get(i - 1);
            Lexeme name = tokens.get(i);
            Lexeme after = tokens.get(Math.min(i + 1, tokens.size() - 1));
            if (before.is("COLLATE") && name.image.matches("(?i)\\w+_(bin|cs|cs_ks)")) {
                upgraded.replace(name.start, name.end, BYTES);
            } else if ((before.is("USING") || before.is("SET") || before.is("CHARSET"))
                    && name.image.matches("(?i)utf8(mb[34])?")
                    && after.is(")")
                    && !(i + 2 < tokens.size() && tokens.get(i + 2).is("COLLATE"))) {
                upgraded.insert(after.end, " COLLATE " + BYTES + " ");
            }
        }
        return upgraded.toString();
    }
}
