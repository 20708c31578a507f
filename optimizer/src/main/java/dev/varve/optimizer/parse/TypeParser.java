package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.api.type.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the name of a type, with the types that it holds. */
final class TypeParser {
    /** Types that Varve lacks, and what serves in their place. */
    private static final Map<String, String> INSTEAD = Map.of(
            "IPV4",
            "use INT UNSIGNED, with INET_ATON",
            "IPV6",
            "use VARBINARY(16), with INET6_ATON",
            "AGG_STATE",
            "use a sketch, or keep the rows");

    /** MySQL's names for the types of other databases. */
    private static final Map<String, String> SYNONYMS = Map.of(
            "INT1",
            "TINYINT",
            "INT2",
            "SMALLINT",
            "INT3",
            "MEDIUMINT",
            "MIDDLEINT",
            "MEDIUMINT",
            "INT4",
            "INT",
            "INT8",
            "BIGINT",
            "FLOAT4",
            "FLOAT",
            "FLOAT8",
            "DOUBLE");

    private static final Set<String> NESTED = Keywords.words("ARRAY MAP STRUCT");

    private final Tokens in;

    /** Whether a {@code >>} has been taken that also closes the type around. */
    private boolean closed;

    TypeParser(Tokens in) {
        this.in = in;
    }

    /** Whether a word that has been taken starts a nested type, rather than a comparison of a column. */
    static boolean startsNested(Lexeme word, Tokens in) {
        return NESTED.contains(word.keyword)
                && in.at("<")
                && TypeName.known().contains(in.peek(1).keyword)
                && Stream.of(">", ">>", "<", "(", ",").anyMatch(in.peek(2)::is);
    }

    static boolean isNested(String word) {
        return NESTED.contains(word);
    }

    TypeName type() {
        in.accept("NATIONAL");
        return after(in.word());
    }

    /** The type whose first word has been taken. */
    TypeName after(String word) {
        String name = SYNONYMS.getOrDefault(word, word);
        if (INSTEAD.containsKey(name)) {
            throw VarveException.notSupported("type " + name + "; " + INSTEAD.get(name));
        } else if (name.equals("ENUM") || name.equals("SET")) {
            return new TypeName(name, List.of(), in.parenthesizedList(in::string), false);
        } else if (NESTED.contains(name)) {
            return new TypeName(name, List.of(), List.of(), false, false, parts(name.equals("STRUCT")));
        }
        if (name.equals("DOUBLE")) {
            in.accept("PRECISION");
        } else if (name.equals("LONG")) {
            name = in.accept("VARBINARY") ? "MEDIUMBLOB" : "MEDIUMTEXT";
            in.accept("VARCHAR");
        } else if (name.equals("CHARACTER") || name.equals("CHAR") || name.equals("NCHAR")) {
            name = in.accept("VARYING") ? "VARCHAR" : "CHAR";
        }
        boolean longest = name.equals("VARCHAR") && in.accept("(", "*", ")");
        List<Integer> sizes = !longest && in.at("(") ? in.parenthesizedList(in::unsignedInt) : List.of();
        boolean unsigned = !in.accept("SIGNED") && in.accept("UNSIGNED");
        boolean zeroFilled = in.accept("ZEROFILL");
        return new TypeName(
                name, sizes, List.of(), in.accept("UNSIGNED") || unsigned || zeroFilled, zeroFilled, List.of());
    }

    private List<TypeName.Part> parts(boolean named) {
        in.enter();
        in.expect("<");
        List<TypeName.Part> parts = new ArrayList<>();
        do {
            String name = named ? in.nameOrString() : "";
            in.accept(":");
            parts.add(new TypeName.Part(name, type()));
            if (!closed && in.accept("COMMENT")) {
                in.string();
            }
        } while (!closed && in.accept(","));
        if (closed) {
            closed = false;
        } else if (in.accept(">>")) {
            closed = true;
        } else {
            in.expect(">");
        }
        in.leave();
        return parts;
    }
}
