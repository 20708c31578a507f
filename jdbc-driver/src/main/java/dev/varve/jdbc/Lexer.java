package dev.varve.jdbc;

import org.jspecify.annotations.Nullable;

/** Cuts SQL into tokens as the server does. Comments are dropped, but the inside of one that begins with an exclamation mark is SQL. */
final class Lexer {
    private final String sql;
    private int at;
    private boolean inVersionComment;

    Lexer(String sql) {
        this.sql = sql;
    }

    @Nullable
    Token next() {
        skipBlanks();
        if (at >= sql.length()) {
            return null;
        }
        int start = at;
        char first = sql.charAt(at);
        Token.Type type;
        if (isQuote(first)) {
            type = first == '`' ? Token.Type.QUOTED_NAME : Token.Type.STRING;
            skipQuoted();
        } else if (first == '@') {
            type = sql.startsWith("@@", at) ? Token.Type.SYSTEM_VARIABLE : Token.Type.USER_VARIABLE;
            at += type == Token.Type.SYSTEM_VARIABLE ? 2 : 1;
            skipWord(true);
            if (at < sql.length() && isQuote(sql.charAt(at)) && "@.".indexOf(sql.charAt(at - 1)) >= 0) {
                skipQuoted();
            }
        } else if (isOfWord(first)) {
            type = Token.Type.WORD;
            skipWord(false);
        } else {
            type = Token.Type.SYMBOL;
            at += sql.startsWith(":=", at) ? 2 : 1;
        }
        return new Token(type, sql.substring(start, at), start);
    }

    private void skipBlanks() {
        while (at < sql.length()) {
            if (sql.charAt(at) <= ' ') {
                at++;
            } else if (sql.startsWith("/*!", at)) {
                inVersionComment = true;
                at += 3;
                while (at < sql.length() && Character.isDigit(sql.charAt(at))) {
                    at++;
                }
            } else if (inVersionComment && sql.startsWith("*/", at)) {
                inVersionComment = false;
                at += 2;
            } else if (sql.startsWith("/*", at)) {
                at += 2;
                skipPast("*/");
            } else if (sql.charAt(at) == '#'
                    || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '))) {
                skipPast("\n");
            } else {
                return;
            }
        }
    }

    private void skipPast(String end) {
        int found = sql.indexOf(end, at);
        at = found < 0 ? sql.length() : found + end.length();
    }

    private void skipWord(boolean withDots) {
        while (at < sql.length() && (isOfWord(sql.charAt(at)) || (withDots && sql.charAt(at) == '.'))) {
            at++;
        }
    }

    private void skipQuoted() {
        char quote = sql.charAt(at++);
        while (at < sql.length()) {
            char next = sql.charAt(at++);
            if (next == quote && (at == sql.length() || sql.charAt(at) != quote)) {
                return;
            } else if (next == quote || (next == '\\' && quote != '`')) {
                at = Math.min(at + 1, sql.length());
            }
        }
    }

    private static boolean isQuote(char next) {
        return next == '\'' || next == '"' || next == '`';
    }

    private static boolean isOfWord(char next) {
        return next >= 0x80 || next == '_' || next == '$' || Character.isLetterOrDigit(next);
    }
}
