package dev.varve.client;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The automatic partitions that {@code --partition-by} asks for. */
public record Partitioning(String column, String unit) {
    private static final Pattern SPELLING =
            Pattern.compile("(?is)(.+):(year|quarter|month|week|day|hour|minute|second)");

    public static Partitioning parse(String text) {
        Matcher parts = SPELLING.matcher(text);
        if (!parts.matches()) {
            throw new Failure(
                    "--partition-by must be COLUMN:UNIT, with year, quarter, month, week, day, hour, minute or second, not "
                            + Failure.quote(text));
        }
        return new Partitioning(parts.group(1), parts.group(2).toLowerCase(Locale.ROOT));
    }

    /** {@code name} is the column's, as the table spells it. */
    public String clause(String name) {
        return "PARTITION BY date_trunc('" + unit + "', " + TableName.identifier(name) + ")";
    }
}
