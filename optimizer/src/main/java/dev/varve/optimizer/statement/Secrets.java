package dev.varve.optimizer.statement;

import dev.varve.sql.TokenKind;
import dev.varve.sql.Tokenizer;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Hides the values of secret properties in a statement's text. It needs no parse, so it also serves text that has none. */
public final class Secrets {
    public static final String HIDDEN = "***";

    private static final Pattern NAME =
            Pattern.compile("password|secret|token|jaas|user\\.info|credential|[._]key\\s*$", Pattern.CASE_INSENSITIVE);
    /** A URL that holds a password or a signature. */
    private static final Pattern SIGNED_URL =
            Pattern.compile("://[^/:@\\s]*+:[^@\\s]{0,256}+@|[?&](?:X-Amz-)?Signature=", Pattern.CASE_INSENSITIVE);

    private Secrets() {}

    public static boolean isSecret(String property) {
        return NAME.matcher(property).find();
    }

    public static boolean isSignedUrl(String value) {
        return SIGNED_URL.matcher(value).find();
    }

    /** Whatever follows a quoted secret name and an equals sign, anywhere in the text. */
    public static String hidden(String sql) {
        return hide(sql, 0, true);
    }

    /** Only in the calls that name files, so that the rest of a query keeps its meaning. */
    public static String hiddenInFileCalls(String sql) {
        return hide(sql, 0, false);
    }

    /** As {@link #hidden}, without the text before a token. */
    public static String hiddenFrom(String sql, int start) {
        return hide(sql, start, true);
    }

    private static String hide(String sql, int from, boolean anywhere) {
        StringBuilder shown = new StringBuilder();
        int copied = from;
        String before = "";
        boolean inCall = false;
        boolean named = false;
        boolean assigned = false;
        Tokenizer in = new Tokenizer(sql);
        for (TokenKind kind = in.next(); kind != TokenKind.END; kind = in.next()) {
            if (kind == TokenKind.COMMENT) {
                continue;
            }
            String token = in.text();
            boolean quoted = kind == TokenKind.STRING || kind == TokenKind.QUOTED_NAME;
            boolean watched = anywhere || inCall;
            if (in.start() >= from
                    && (assigned || (named && kind == TokenKind.STRING) || (watched && isSignedUrl(token)))) {
                shown.append(sql, copied, in.start()).append('"' + HIDDEN + '"');
                copied = in.end();
            }
            assigned = named && token.equals("=");
            named = (inCall || (anywhere && quoted)) && isSecret(in.value());
            inCall = token.equals("(") ? namesFiles(before) : inCall && !token.equals(")");
            before = token;
        }
        return shown.append(sql, copied, sql.length()).toString();
    }

    private static boolean namesFiles(String word) {
        return Arrays.stream(FileCall.Function.values())
                .anyMatch(function -> function.name().equalsIgnoreCase(word));
    }
}
