package dev.varve.it;

import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One query's answers from both servers.
 *
 * @param warnings MySQL's, if the answers differ
 */
record Trial(String query, Answer mysql, Answer varve, String warnings) {
    static final String EQUAL_ROWS = "equal rows";
    static final String UNEXPLAINED = "unexplained";

    private static final int NOT_SUPPORTED = 1235;
    private static final Pattern TOKEN =
            Pattern.compile("'(?:[^'\\\\]|\\\\.)*'|\"[^\"]*\"|\\w*\\(|\\)|\\bCASE\\b|\\bEND\\b");

    private static final Pattern CHOICE = Pattern.compile("CASE |(IF|IFNULL|NULLIF|COALESCE|GREATEST|LEAST)\\(");

    /** A connection to each server. */
    record Servers(Connection mysql, Connection varve) {
        Trial evaluate(String expression) {
            return ask("SELECT " + expression + " FROM v ORDER BY id");
        }

        Trial ask(String query) {
            Answer ours = Answer.of(varve, query);
            Answer theirs = Answer.of(mysql, query);
            return new Trial(
                    query,
                    theirs,
                    ours,
                    theirs.agrees(ours) ? "" : Answer.of(mysql, "SHOW WARNINGS").toString());
        }
    }

    /** A known difference in a part of a query, asked on its own, explains a difference in the whole. */
    String verdict(Servers servers) {
        if (agrees()) {
            return mysql.error() == 0 ? EQUAL_ROWS : "equal errors";
        } else if (varve.error() == NOT_SUPPORTED) {
            return "refused";
        }
        return KnownDifference.of(this)
                .or(() -> parts().stream()
                        .flatMap(part -> explanation(part, servers).stream())
                        .findFirst())
                .map(known -> "documented: " + known.area())
                .orElse(UNEXPLAINED);
    }

    private Optional<KnownDifference> explanation(String part, Servers servers) {
        Trial alone = servers.evaluate(part);
        int error = alone.mysql.error();
        if (!alone.agrees()) {
            return KnownDifference.of(alone);
        } else if (error != 0) {
            return (error == mysql.error() || error == varve.error()) && KnownDifference.dependsOnValues(error)
                    ? Optional.of(KnownDifference.EVALUATION)
                    : Optional.empty();
        }
        boolean differsAsOperand = CHOICE.matcher(part).lookingAt()
                && Stream.of("CONCAT(" + part + ")", "CAST(" + part + " AS DOUBLE)")
                        .map(servers::evaluate)
                        .anyMatch(use -> !use.agrees());
        return differsAsOperand ? Optional.of(KnownDifference.CHOICES) : Optional.empty();
    }

    private boolean agrees() {
        return mysql.agrees(varve);
    }

    /** Each call, CASE and expression in parentheses, innermost first. */
    private List<String> parts() {
        List<String> parts = new ArrayList<>();
        Deque<Integer> starts = new ArrayDeque<>();
        TOKEN.matcher(query).results().forEach(token -> {
            if (token.group().endsWith("(") || token.group().equals("CASE")) {
                starts.push(token.start());
            } else if (token.group().equals(")") || token.group().equals("END")) {
                parts.add(query.substring(starts.pop(), token.end()));
            }
        });
        return parts;
    }

    boolean asks(String pattern) {
        return Pattern.compile(pattern).matcher(query).find();
    }

    @Override
    public String toString() {
        return "\n" + query + "\n  MySQL: " + mysql + "\n  Varve: " + varve;
    }
}
