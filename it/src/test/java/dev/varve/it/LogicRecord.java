package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A statement or query of a sqllogictest script.
 *
 * @param words its first line, such as {@code query IT rowsort}
 */
record LogicRecord(String place, List<String> words, String sql, List<String> expected) {
    private static final Pattern HASHED = Pattern.compile("\\d+ values hashing to \\w+");

    /** The records that the script has for MySQL. */
    static List<LogicRecord> read(String script) throws IOException {
        List<String> lines;
        try (InputStream in = requireNonNull(LogicRecord.class.getResourceAsStream("/test/" + script), script)) {
            lines = new String(in.readAllBytes(), UTF_8).lines().toList();
        }
        List<LogicRecord> records = new ArrayList<>();
        boolean wanted = true;
        for (int start = 0; start < lines.size(); start++) {
            List<String> words = List.of(lines.get(start).split(" +"));
            if (words.get(0).equals("skipif") || words.get(0).equals("onlyif")) {
                wanted &= words.get(1).equals("mysql") == words.get(0).equals("onlyif");
            } else if (words.get(0).equals("statement") || words.get(0).equals("query")) {
                List<String> body = lines.subList(start + 1, lines.size()).stream()
                        .takeWhile(line -> !line.isEmpty())
                        .toList();
                int cut = body.contains("----") ? body.indexOf("----") : body.size();
                if (wanted) {
                    records.add(new LogicRecord(
                            script + ":" + (start + 1),
                            words,
                            String.join("\n", body.subList(0, cut)),
                            body.subList(Math.min(cut + 1, body.size()), body.size())));
                }
                wanted = true;
                start += body.size();
            }
        }
        return records;
    }

    boolean isQuery() {
        return words.get(0).equals("query");
    }

    /** Whether some rows, as text, are the ones expected. */
    boolean accepts(List<List<String>> rows) throws NoSuchAlgorithmException {
        Stream<List<String>> shown = rows.stream().map(row -> IntStream.range(0, row.size())
                .mapToObj(i -> shown(row.get(i), words.get(1).charAt(i)))
                .toList());
        if (words.contains("rowsort")) {
            shown = shown.sorted(Comparator.comparing(row -> String.join("\0", row)));
        }
        Stream<String> cells = shown.flatMap(List::stream);
        List<String> values = (words.contains("valuesort") ? cells.sorted() : cells).toList();
        if (expected.size() != 1 || !HASHED.matcher(expected.get(0)).matches()) {
            return values.equals(expected);
        }
        MessageDigest hash = MessageDigest.getInstance("MD5");
        values.forEach(value -> hash.update((value + "\n").getBytes(UTF_8)));
        return expected.get(0)
                .equals(values.size() + " values hashing to " + HexFormat.of().formatHex(hash.digest()));
    }

    private static String shown(String cell, char type) {
        if (cell.equals("NULL") || type == 'T') {
            return cell.isEmpty() ? "(empty)" : cell;
        }
        BigDecimal number = new BigDecimal(cell);
        return type == 'I'
                ? number.toBigInteger().toString()
                : number.setScale(3, RoundingMode.HALF_UP).toPlainString();
    }
}
