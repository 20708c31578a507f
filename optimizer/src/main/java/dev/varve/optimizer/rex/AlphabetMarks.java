package dev.varve.optimizer.rex;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.Alphabet;
import dev.varve.api.type.Collation;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a plan asks about the {@link Alphabet} of a column. Plans are cached, so their SQL holds only a mark for each answer,
 * filled in from the rowsets that an execution reads. A mark starts with NUL, which {@link SqlText} never prints.
 */
public final class AlphabetMarks {
    private static final Pattern MARK = Pattern.compile("\0ALPHABET (\\w+) (\\w+) (\\w+);");

    private enum Question {
        UNTOUCHED,
        PLAIN,
        FREE_OF_CONTROLS
    }

    private AlphabetMarks() {}

    /** What holds for the texts of all these columns. */
    public static Collation.Known of(Collection<Column> columns, Collation collation) {
        Function<Question, String> all = question -> columns.stream()
                .map(column -> " AND \0ALPHABET " + question + " " + collation + " " + tag(column) + ";")
                .collect(Collectors.joining("", "(TRUE", ")"));
        return new Collation.Known(
                all.apply(Question.UNTOUCHED), all.apply(Question.PLAIN), all.apply(Question.FREE_OF_CONTROLS));
    }

    /** {@code inputs} are all those of the SQL. Columns of two tables may share a tag, and then share an alphabet. */
    public static String fill(String sql, List<Fragment.Input> inputs) {
        Map<String, Alphabet> alphabets = new HashMap<>();
        return sql.indexOf('\0') < 0
                ? sql
                : MARK.matcher(sql).replaceAll(mark -> {
                    Alphabet alphabet = alphabets.computeIfAbsent(mark.group(3), tag -> alphabet(tag, inputs));
                    boolean holds =
                            switch (Question.valueOf(mark.group(1))) {
                                case UNTOUCHED ->
                                    Collation.valueOf(mark.group(2)).leaves(alphabet);
                                case PLAIN -> alphabet.onlyPlain();
                                case FREE_OF_CONTROLS -> !alphabet.hasControls();
                            };
                    return holds ? "TRUE" : "FALSE";
                });
    }

    private static String tag(Column column) {
        return column.id() + "_" + Integer.toHexString(column.name().hashCode());
    }

    private static Alphabet alphabet(String tag, List<Fragment.Input> inputs) {
        return inputs.stream()
                .flatMap(input -> alphabets(tag, input))
                .reduce(Alphabet::union)
                .orElse(Alphabet.UNKNOWN);
    }

    private static Stream<Alphabet> alphabets(String tag, Fragment.Input input) {
        if (input instanceof Fragment.TableScan scan) {
            return scan.schema().columns().stream()
                    .filter(column ->
                            column.type().kind().isText() && tag(column).equals(tag))
                    .map(column -> Rowset.alphabet(scan.slices().stream().flatMap(Fragment.Slice::rowsets), column));
        }
        Stream<Fragment> parts = input instanceof Fragment.Pieces pieces
                ? Stream.of(pieces.part())
                : input instanceof Fragment.Gather gather
                        ? gather.shares().stream().map(Fragment.Share::fragment)
                        : Stream.empty();
        return parts.flatMap(part -> part.inputs().stream()).flatMap(inner -> alphabets(tag, inner));
    }
}
