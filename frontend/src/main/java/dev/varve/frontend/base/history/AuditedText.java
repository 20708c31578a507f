package dev.varve.frontend.base.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.FileStatement;
import dev.varve.optimizer.statement.Secrets;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Statement;
import dev.varve.sql.TokenKind;
import dev.varve.sql.Tokenizer;
import java.util.Locale;
import java.util.Set;

/** Which statements the audit log records, and how it writes them. */
public final class AuditedText {
    private static final int LONGEST = 64 << 10;
    private static final Set<String> AFTER_PASSWORD = Set.of(",", ";", "WITH", "DEFAULT");

    private AuditedText() {}

    /** Those that define something, change an account or the server, stop others' work, or copy everything. */
    public static boolean isAudited(Statement statement) {
        if (statement instanceof Statement.Hinted hinted) {
            return isAudited(hinted.statement());
        } else if (statement instanceof Statement.Acting acting) {
            return isAudited(acting.statement());
        } else if (statement instanceof SessionStatement.SetVariables set) {
            return set.items().stream()
                    .anyMatch(item -> item instanceof SessionStatement.SystemVariable variable && variable.global());
        }
        return statement instanceof Ddl
                || statement instanceof SessionStatement.SetConfig
                || statement instanceof SessionStatement.Kill
                || (statement instanceof FileStatement && !(statement instanceof FileStatement.Describe))
                || (statement instanceof Command command && command.isAudited())
                || (statement instanceof Statement.Backup backup && backup.file() == null);
    }

    /** A statement that has parsed, without its secrets. It loses its comments and layout, so that padding hides nothing. */
    public static String of(Statement statement, String sql) {
        boolean mayHavePassword = mayHavePassword(statement);
        StringBuilder text = new StringBuilder();
        String before = "";
        boolean aboutPassword = false;
        boolean hiding = false;
        int end = 0;
        Tokenizer in = new Tokenizer(sql);
        for (TokenKind kind = in.next(); kind != TokenKind.END && text.length() < LONGEST; kind = in.next()) {
            if (kind == TokenKind.COMMENT || kind == TokenKind.CODE_START || kind == TokenKind.CODE_END) {
                continue;
            }
            String word = in.text().toUpperCase(Locale.ROOT);
            hiding &= !AFTER_PASSWORD.contains(word);
            if (!hiding) {
                text.append(in.start() > end && !text.isEmpty() ? " " : "").append(in.text());
                aboutPassword |= word.equals("IDENTIFIED") || (before.equals("SET") && word.equals("PASSWORD"));
                hiding = mayHavePassword
                        && aboutPassword
                        && (word.equals("BY") || word.equals("AS") || word.equals("="));
                aboutPassword &= !hiding;
                text.append(hiding ? " <secret>" : "");
            }
            before = word;
            end = in.end();
        }
        String safe = Secrets.hidden(text.toString());
        return new String(safe.substring(0, Math.min(safe.length(), LONGEST)).getBytes(UTF_8), UTF_8);
    }

    /** In any other, IDENTIFIED and PASSWORD are names, and must not hide what follows them. */
    private static boolean mayHavePassword(Statement statement) {
        return statement instanceof Statement.Hinted hinted
                ? mayHavePassword(hinted.statement())
                : !(statement instanceof Ddl) || statement instanceof AccountStatement;
    }
}
