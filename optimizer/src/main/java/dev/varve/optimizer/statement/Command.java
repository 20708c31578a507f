package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement that holds no query or expression, except as text, and whose syntax is declared beside its handler in place of the parser. */
public non-sealed interface Command extends Statement {
    /** Whether the audit log records it. One that only reads or loads rows says no. */
    default boolean isAudited() {
        return true;
    }

    /**
     * How a command is written.
     *
     * @param start its first words in upper case, which are tried before the parser's own statements. DEFINER in the middle of three stands for that clause, and only the first word is then taken
     * @param rest reads what follows them
     */
    record Syntax<C extends Command>(Class<C> kind, List<String> start, Function<Words, C> rest) {}

    /** The words of a statement. Each method takes what it reads, and those that must find something fail with a syntax error. */
    interface Words {
        /** Takes keywords if all of them come next. */
        boolean accept(String... keywords);

        void expect(String... keywords);

        String nameOrString();

        TableName tableName();

        /** Whether a keyword or a sign comes next. It takes nothing. */
        boolean at(String keyword);

        boolean atStatementEnd();

        String name();

        String string();

        /** Any word, reserved or not, in upper case. */
        String word();

        long unsignedLong();

        /** {@code ("name" = "value", ...)}. */
        List<TableDefinition.Property> propertyList();

        /** An account's name, or null for CURRENT_USER. */
        @Nullable
        AccountName accountOrCurrent();

        /** All up to the end of the statement, unchecked, and with no comment other than hints. */
        String restText();

        /** The SET_VAR hints after the last word that was taken. */
        List<SessionStatement.SystemVariable> hints();

        /** An expression, as it was written. */
        String expressionText();

        /** The fields and computed columns of a load, in parentheses. Returns what stands inside them. */
        String mappingText();

        /** The WHERE, ORDER BY and LIMIT that end a SHOW statement, if there are any. */
        @Nullable
        Query showTail();
    }
}
