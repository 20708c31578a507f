package dev.varve.frontend.wire.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.varve.optimizer.statement.Secrets;
import dev.varve.sql.TokenKind;
import dev.varve.sql.Tokenizer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What each account last ran in the editor. It is kept in the server's memory and not in the browser, where the next person could read
 * it. An account that is made again under the same name with another password starts afresh.
 */
public final class Recall {
    private static final int MOST_RUNS = 100;
    private static final int CHARACTERS_OF_AN_ACCOUNT = 512 << 10;
    private static final int CHARACTERS_IN_ALL = 8 << 20;

    /** Anything after these may be a password, even without quotes. */
    private static final Pattern OF_ACCOUNTS = Pattern.compile(
            "(?i)\\bIDENTIFIED\\b|\\b(?:CREATE|ALTER)\\s++USER\\b(?:\\s++IF\\s++(?:NOT\\s++)?EXISTS)?(?:\\s++[\\w'\"`@%.]++)?|\\bSET\\s++PASSWORD\\b");
    /** Any text of a statement that has one of these may be a secret. */
    private static final Pattern OF_SECRETS =
            Pattern.compile("(?i)passw|pwd|secret|token|credential|(?:access|api|private)[_.]?key|(?:en|de)crypt");

    /** {@code at} is in milliseconds since 1970. */
    public record Entry(String sql, String database, long at, boolean failed) {}

    private final Clock clock;
    private final Cache<SignIns.Proof, List<Entry>> byAccount = Caffeine.newBuilder()
            .maximumWeight(CHARACTERS_IN_ALL)
            .<SignIns.Proof, List<Entry>>weigher((account, entries) ->
                    entries.stream().mapToInt(Recall::length).sum())
            .build();

    public Recall(Clock clock) {
        this.clock = clock;
    }

    /** Newest first. */
    public List<Entry> of(SignIns.SignIn who) {
        return Objects.requireNonNullElse(byAccount.getIfPresent(who.proof()), List.of());
    }

    public void clear(SignIns.SignIn who) {
        byAccount.invalidate(who.proof());
    }

    public void add(SignIns.SignIn who, Script script, Report report) {
        Report.Failure error = report.error();
        Entry entry = new Entry(
                withoutSecrets(script.sql(), error == null).strip(), script.database(), clock.millis(), error != null);
        if (!entry.sql().isEmpty()) {
            byAccount.asMap().merge(who.proof(), List.of(entry), (earlier, added) -> with(entry, earlier));
        }
    }

    private static List<Entry> with(Entry newest, List<Entry> earlier) {
        List<Entry> kept = new ArrayList<>(List.of(newest));
        int characters = length(newest);
        for (Entry entry : earlier) {
            if (!entry.sql().equals(newest.sql()) || !entry.database().equals(newest.database())) {
                characters += length(entry);
                if (kept.size() < MOST_RUNS && characters <= CHARACTERS_OF_AN_ACCOUNT) {
                    kept.add(entry);
                }
            }
        }
        return List.copyOf(kept);
    }

    private static int length(Entry entry) {
        return entry.sql().length() + entry.database().length();
    }

    /** In a script that has failed, a stray quote may have put the rest of a secret into what looks like the next statement. */
    static String withoutSecrets(String script, boolean succeeded) {
        StringBuilder kept = new StringBuilder();
        Tokenizer in = new Tokenizer(script);
        for (int start = 0; start < script.length(); ) {
            TokenKind kind = in.next();
            if (kind == TokenKind.END || (kind == TokenKind.SYMBOL && in.text().equals(";"))) {
                int end = kind == TokenKind.END ? script.length() : in.end();
                String statement = script.substring(start, end);
                String safe = withoutSecrets(statement);
                kept.append(safe);
                start = succeeded || safe.equals(statement) ? end : script.length();
            }
        }
        return kept.toString();
    }

    private static String withoutSecrets(String statement) {
        Matcher account = OF_ACCOUNTS.matcher(statement);
        String start = Secrets.hidden(
                account.find() ? statement.substring(0, account.end()) + " " + Secrets.HIDDEN + ";" : statement);
        return OF_SECRETS.matcher(start).find() ? withoutTexts(start) : start;
    }

    /** The name of a property stays. */
    private static String withoutTexts(String statement) {
        StringBuilder kept = new StringBuilder();
        Tokenizer in = new Tokenizer(statement);
        Matcher assigns = Pattern.compile("\\s*+=").matcher(statement);
        int copied = 0;
        for (TokenKind kind = in.next(); kind != TokenKind.END; kind = in.next()) {
            if (kind == TokenKind.COMMENT
                    || kind == TokenKind.UNCLOSED
                    || kind == TokenKind.HEX
                    || (kind == TokenKind.STRING
                            && !assigns.region(in.end(), statement.length()).lookingAt())) {
                kept.append(statement, copied, in.start())
                        .append(kind == TokenKind.COMMENT ? "/* *** */" : "'" + Secrets.HIDDEN + "'");
                copied = in.end();
            }
        }
        return kept.append(statement, copied, statement.length()).toString();
    }
}
