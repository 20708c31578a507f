package dev.varve.frontend.external;

import dev.varve.client.Failure;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The readers of files advise the options of {@code varve load}. The console has a form in their place. */
final class UploadAdvice {
    /** From the first clause that names an option. One inside a quoted value is none. */
    private static final Pattern ADVICE = Pattern.compile("; (?=[^;']*--[a-z])|; (?=give its encoding)");

    private static final Pattern OPTION = Pattern.compile("--[a-z-]+");
    private static final Map<String, String> FIELDS = Map.ofEntries(
            Map.entry("--format", "Format"),
            Map.entry("--encoding", "Encoding"),
            Map.entry("--separator", "Separator"),
            Map.entry("--no-quotes", "Quotes"),
            Map.entry("--backslash-escapes", "Quotes"),
            Map.entry("--header-line", "Header line"),
            Map.entry("--columns", "Column names"),
            Map.entry("--null", "NULL is written"),
            Map.entry("--decimal", "Decimal mark"),
            Map.entry("--date-order", "Date order"),
            Map.entry("--type", "the column's type"),
            Map.entry("--round", "the column's type"));

    private UploadAdvice() {}

    static String inFormsTerms(String message) {
        String text = Failure.printable(message);
        return ADVICE.matcher(text)
                .results()
                .flatMap(advice -> fieldsIn(text.substring(advice.end()))
                        .map(fields -> text.substring(0, advice.start()) + ". Set " + fields + ".")
                        .stream())
                .findFirst()
                .orElseGet(() -> OPTION.matcher(text)
                        .replaceAll(option -> option.start() == 0 || option.end() == text.length()
                                ? fieldsIn(option.group()).orElse("$0")
                                : "$0"));
    }

    private static Optional<String> fieldsIn(String advice) {
        return OPTION.matcher(advice)
                .results()
                .flatMap(option -> Stream.ofNullable(FIELDS.get(option.group())))
                .distinct()
                .map(field -> field.startsWith("the ") ? field : '“' + field + '”')
                .reduce((some, next) -> some + " or " + next);
    }
}
