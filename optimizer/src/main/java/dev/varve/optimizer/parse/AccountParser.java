package dev.varve.optimizer.parse;

import dev.varve.optimizer.statement.AccountName;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the statements about accounts and their privileges. */
final class AccountParser {
    private final Tokens in;

    AccountParser(Tokens in) {
        this.in = in;
    }

    /** Null for CURRENT_USER. */
    @Nullable
    AccountName accountOrCurrent() {
        if (in.accept("CURRENT_USER") || (in.peek(1).is("(") && in.accept("USER"))) {
            in.accept("(", ")");
            return null;
        }
        return account();
    }

    /** The lexer reads the host, with its at sign, as a user variable. */
    private AccountName account() {
        String user = in.nameOrString();
        return new AccountName(
                user,
                in.peek().type == Lexeme.Type.USER_VARIABLE
                        ? in.next().image.toLowerCase(Locale.ROOT)
                        : AccountName.ANY_HOST);
    }
}
