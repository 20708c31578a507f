package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import java.util.Set;

/** Reads the options of a table, an index or a column that only tune MySQL's own engines. */
final class EngineOptions {
    private static final Set<String> TUNING = Keywords.words("""
            ROW_FORMAT KEY_BLOCK_SIZE STATS_PERSISTENT STATS_AUTO_RECALC STATS_SAMPLE_PAGES PACK_KEYS AVG_ROW_LENGTH MAX_ROWS
            MIN_ROWS CHECKSUM DELAY_KEY_WRITE COMPRESSION TABLESPACE STORAGE COLUMN_FORMAT AUTOEXTEND_SIZE""");

    private EngineOptions() {}

    /** Takes one option, if one is next. */
    static boolean skip(Tokens in) {
        if (in.accept("ENCRYPTION")) {
            in.accept("=");
            if (!in.string().equalsIgnoreCase("N")) {
                throw VarveException.notSupported("ENCRYPTION; encrypt the disk or the bucket");
            }
            return true;
        } else if (!TUNING.contains(in.peek().keyword)) {
            return false;
        }
        in.next();
        in.accept("=");
        if (in.peek().isNumber() || in.peek().type == Lexeme.Type.RESERVED_WORD) {
            in.next();
        } else {
            in.nameOrString();
        }
        return true;
    }
}
