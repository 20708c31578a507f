package dev.varve.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A prepared {@code INSERT [INTO] t [PARTITION (..)] [WITH LABEL l] [(columns)] VALUES (one row)}, or the same as
 * REPLACE, with IGNORE, or with an ON DUPLICATE KEY UPDATE that has no parameter.
 *
 * @param table as written
 * @param clauses the partitions and the label, as written
 * @param columns empty for all
 * @param head the statement up to its row
 * @param row the text around the parameters
 * @param tail the statement after its row
 * @param meetsDuplicates whether it says what to do with a key that is taken
 * @param isPlain whether it does not, and the row has nothing but parameters
 */
record InsertText(
        String table,
        String clauses,
        List<String> columns,
        String head,
        List<String> row,
        String tail,
        boolean meetsDuplicates,
        boolean isPlain) {
    /** Matches one letter for each token: a capital for a keyword, n for another name, and the symbol itself. */
    private static final Pattern SHAPE = Pattern.compile(
            "(?<verb>IG?+|R)O?+(?<table>[nLV](?:\\.[nLV])?)(?<clauses>(?:P\\([nLV,]++\\))?(?:WLn)?)(?:\\((?<columns>[nLV,]++)\\))?V(?<row>\\([^;{]*?\\))"
                    + "(?<tail>(?:A[nLV](?:\\([nLV,]++\\))?)?Nnnn[^;{?]++)?");

    static Optional<InsertText> of(SqlText sql) {
        if (sql.kind() != SqlText.Kind.WRITE || sql.text().contains("/*!")) {

            return Optional.empty();
        }
        List<Token> tokens = sql.tokens();
        Matcher shape = SHAPE.matcher(tokens.stream().map(InsertText::letter).collect(Collectors.joining()));
        if (!shape.matches()) {
            return Optional.empty();
        }
        Function<String, List<Token>> group =
                name -> shape.start(name) < 0 ? List.of() : tokens.subList(shape.start(name), shape.end(name));
        List<Token> row = group.apply("row");
        List<Token> tail = group.apply("tail");
        boolean meetsDuplicates = !tail.isEmpty() || !shape.group("verb").equals("I");
        List<List<Token>> columns = shape.start("columns") < 0 ? List.of() : Token.split(group.apply("columns"), ",");
        if (!isOneRow(row)
                || tail.stream().anyMatch(token -> token.is("LAST_INSERT_ID"))
                || columns.stream().anyMatch(column -> column.size() != 1)) {
            return Optional.empty();
        }
        List<String> around = new ArrayList<>();
        int from = row.get(0).start();
        for (Token token : row) {
            if (token.is("?")) {
                around.add(sql.text().substring(from, token.start()));
                from = token.end();
            }
        }
        around.add(sql.text().substring(from, row.get(row.size() - 1).end()));
        return Optional.of(new InsertText(
                group.apply("table").stream().map(Token::text).collect(Collectors.joining()),
                Token.join(group.apply("clauses")),
                columns.stream().map(column -> column.get(0).value()).toList(),
                sql.text().substring(0, row.get(0).start()),
                around,
                tail.isEmpty()
                        ? ""
                        : sql.text()
                                .substring(
                                        row.get(row.size() - 1).end(),
                                        tail.get(tail.size() - 1).end()),
                meetsDuplicates,
                !meetsDuplicates && shape.group("row").matches("\\((?:\\?,)*+\\?\\)")));
    }

    int parameters() {
        return row.size() - 1;
    }

    private static boolean isOneRow(List<Token> row) {
        int depth = 0;
        for (Token token : row.subList(0, row.size() - 1)) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0) {
                return false;
            }
        }
        return depth == 1;
    }

    private static String letter(Token token) {
        return switch (token.type()) {
            case SYMBOL -> token.text().substring(0, 1);
            case QUOTED_NAME -> "n";
            case STRING, USER_VARIABLE, SYSTEM_VARIABLE -> "x";
            case WORD ->
                switch (token.folded()) {
                    case "INSERT", "REPLACE", "AS", "PARTITION", "WITH", "LABEL", "VALUES", "VALUE" ->
                        token.folded().substring(0, 1);
                    case "INTO" -> "O";
                    case "IGNORE" -> "G";
                    case "ON" -> "N";
                    default -> "n";
                };
        };
    }
}
