package dev.varve.client.read;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A record of a file: a cell for each name, or the fault that makes it a bad row.
 *
 * @param line where it starts; in Parquet, its number
 */
public record Row(
        long line,
        List<String> names,
        List<Cell> cells,
        @Nullable String fault) {
    public static Row bad(long line, String fault) {
        return new Row(line, List.of(), List.of(), fault);
    }

    /** Names with the same key mean the same column. */
    public static String key(String name) {
        return Normalizer.normalize(name.strip(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }
}
