package dev.varve.client.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.binlog.Logged;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Turns text in any of MySQL's character sets into the UTF-8 that MySQL itself would give. */
final class Charsets {
    private final Source source;
    private final Map<Integer, String> byCollation = new HashMap<>();
    private final Map<String, Optional<String>> singleBytes = new HashMap<>();

    Charsets(Source source) {
        this.source = source;
        source.rows("SELECT id, character_set_name FROM information_schema.collations WHERE id IS NOT NULL")
                .forEach(row -> byCollation.put(Integer.valueOf(row.get(0)), row.get(1)));
    }

    String text(Logged.Statement statement) {
        byte[] sql = new byte[statement.sql().remaining()];
        statement.sql().get(0, sql);
        return new String(toUtf8(sql, byCollation.getOrDefault(statement.collation(), "utf8mb4")), UTF_8);
    }

    private byte[] evaluate(String expression) {
        return source.rows("SELECT " + expression).get(0).get(0).getBytes(UTF_8);
    }

    byte[] toUtf8(byte[] text, String charset) {
        return switch (charset) {
            case "", "binary", "utf8mb4", "utf8mb3", "utf8" -> text;
            case "ucs2", "utf16" -> new String(text, StandardCharsets.UTF_16BE).getBytes(UTF_8);
            case "utf16le" -> new String(text, StandardCharsets.UTF_16LE).getBytes(UTF_8);
            default -> {
                boolean extendsAscii = !charset.equals("utf32") && !charset.equals("swe7");
                if (extendsAscii && IntStream.range(0, text.length).allMatch(i -> text[i] >= 0)) {
                    yield text;
                }
                yield singleBytes
                        .computeIfAbsent(charset, this::characters)
                        .map(table -> translated(text, table))
                        .orElseGet(() -> converted(text, charset));
            }
        };
    }

    /** Java's tables differ from MySQL's in their corners. */
    private byte[] converted(byte[] text, String charset) {
        return evaluate(
                "CONVERT(CONVERT(x'" + HexFormat.of().formatHex(text) + "' USING " + charset + ") USING utf8mb4)");
    }

    /** The character for each byte, if this set has one byte to a character. */
    private Optional<String> characters(String charset) {
        if (!source.rows("SELECT maxlen FROM information_schema.character_sets WHERE character_set_name = ?", charset)
                .equals(List.of(List.of("1")))) {
            return Optional.empty();
        }
        byte[] all = new byte[256];
        IntStream.range(0, all.length).forEach(i -> all[i] = (byte) i);
        String table = new String(
                evaluate("CONVERT(CONVERT(x'" + HexFormat.of().formatHex(all) + "' USING " + charset
                        + ") USING utf8mb4)"),
                UTF_8);
        return Optional.of(table).filter(characters -> characters.length() == all.length);
    }

    private static byte[] translated(byte[] text, String table) {
        char[] characters = new char[text.length];
        for (int i = 0; i < text.length; i++) {
            characters[i] = table.charAt(text[i] & 0xFF);
        }
        return new String(characters).getBytes(UTF_8);
    }
}
