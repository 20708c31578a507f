package dev.varve.optimizer.function;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.routine.Routine;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.rex.Collations;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Routines;
import dev.varve.optimizer.rex.Template;
import dev.varve.optimizer.rex.Texts;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Every function, by name. */
public final class Functions {
    /** What a call may hold between its parentheses, beyond a list of values. */
    public enum Syntax {
        PLAIN,
        /** A star in place of the values, which leaves none. */
        STAR,
        /** ORDER BY and SEPARATOR. The separator becomes the last argument. */
        ORDERED_LIST,
        /** ORDER BY. */
        ORDERED,
        /** A lambda, first or last. The call then names a function of its own, whose first argument is the array of the lambda's results. */
        LAMBDA
    }

    static final int MANY = Integer.MAX_VALUE;
    static final int ANY = -1;

    /** Functions that MySQL has and Varve does not. */
    private static final Pattern NOT_BUILT = Pattern.compile("""
            (JSON|ST|MBR|AES|INET6|IS|UUID|GTID|PS|RELEASE|STATEMENT|VECTOR|UNCOMPRESSED)_\\w+|BENCHMARK|\
            COERCIBILITY|COMPRESS|EXTRACTVALUE|FORMAT_(BYTES|PICO_TIME)|\
            LOAD_FILE|NAME_CONST|POINT|RANDOM_BYTES|UNCOMPRESS|UPDATEXML|WEIGHT_STRING|\
(ARRAY|BITMAP|HLL|MAP|DS|EXPLODE|ORTHOGONAL|JSONB|IPV[46]|REGR|QUANTILE|PERCENTILE|DICT|DICTIONARY|SM[34]|NGRAM|TO_TERA|XX|MURMUR|MASK)_\\w+|\\w+_(STATE|MERGE|UNION|COMBINE|FOREACH)|\
FILES|S3|HDFS|SM3|MASK|CUT_IPV6|TO_IPV[46]|CATALOG|LAST_QUERY_ID|HOST_NAME|XXHASH_(32|64)|UUID_NUMERIC|MD5SUM_NUMERIC|SKEW(NESS)?|KURT(OSIS)?|LINEAR_HISTOGRAM|TOPN_WEIGHTED""");

    /** Functions whose text has the connection's collation, whatever their arguments have. */
    private static final Pattern OF_THE_CONNECTION =
            Pattern.compile("HEX|MD5|SHA[12]?|TO_BASE64|BIN|OCT|CONV|FORMAT|(DATE|TIME)_FORMAT|FROM_UNIXTIME");

    private static final Functions ALL = new Functions();

    static {
        ALL.family("Choice", List.of(ControlFunctions::declare, DorisCasts::declare));
        ALL.family("Numbers", List.of(Arithmetic::declare, MathFunctions::declare, MoreMath::declare));
        ALL.family("Strings", List.of(StringFunctions::declare, SplitPart::declare, MoreStrings::declare));
        ALL.family("Patterns", List.of(PatternFunctions::declare, TextSearch::declare));
        ALL.family("Encodings", List.of(EncodingFunctions::declare, Hashes::declare));
        ALL.family("Addresses", List.of(AddressFunctions::declare));
        ALL.family(
                "Dates and times",
                List.of(
                        DateParts::declare,
                        DateArithmetic::declare,
                        DateFormats::declare,
                        UnitFunctions::declare,
                        CalendarFunctions::declare));
        ALL.family("The clock and time zones", List.of(ClockFunctions::declare));
        ALL.family("JSON", List.of(JsonFunctions::declare, JsonGetters::declare));
        ALL.family(
                "Arrays",
                List.of(ArrayFunctions::declare, ArraySets::declare, ArrayNumbers::declare, LambdaFunctions::declare));
        ALL.family("Maps and structs", List.of(MapFunctions::declare, StructFunctions::declare));
        ALL.family("Sketches", List.of(BitmapFunctions::declare, SketchFunctions::declare));
        ALL.family("Table functions", List.of(TableFunctions::declare));
        ALL.family(
                "Aggregates and windows",
                List.of(
                        Counts::declare,
                        Sums::declare,
                        Extremes::declare,
                        Variances::declare,
                        Percentile::declare,
                        Covariances::declare,
                        Frequencies::declare,
                        ListAggregates::declare,
                        EventAggregates::declare,
                        DerivedAggregates::declare,
                        BitAggregates::declare,
                        GroupConcat::declare,
                        JsonAggregates::declare,
                        GroupFunctions::declare,
                        WindowFunctions::declare));
        ALL.family("The session", List.of(SessionFunctions::declare, TypeOf::declare));
        ALL.family("Other dialects", List.of(DialectDifferences::declare));
    }

    private final Map<String, Definition> byName = new TreeMap<>();

    private final Map<String, Syntax> syntaxes = new HashMap<>();

    private record Variant(String name, SqlDialect dialect) {}

    private final Map<Variant, Definition> byDialect = new HashMap<>();
    private final Reference reference = new Reference();

    private Functions() {}

    public static Definition named(String name, int arguments) {
        return named(name, arguments, SqlDialect.MYSQL);
    }

    public static Definition named(String name, int arguments, SqlDialect dialect) {
        Definition definition = ALL.byDialect.getOrDefault(new Variant(name, dialect), ALL.byName.get(name));
        if (definition == null) {

            throw NOT_BUILT.matcher(name).matches()
                    ? VarveException.notSupported("function " + name)
                    : ErrorCode.UNKNOWN_FUNCTION.error("FUNCTION " + name + " does not exist");
        } else if (arguments < definition.fewest() || arguments > definition.most()) {
            throw wrongCount(name);
        }
        return definition;
    }

    /** A call's result, which takes the connection's collation unless it has taken an argument's. The text of a JSON function compares as bytes. */
    public static RexNode collated(RexNode result, Arguments call, Collation connection) {
        if (call.values().stream().anyMatch(Collations::bringsBytes)) {
            return OF_THE_CONNECTION.matcher(call.name()).matches()
                    ? Collations.ofConnection(result, connection)
                    : result;
        }
        return call.name().contains("JSON") ? Collations.ofJson(result) : Collations.ofConnection(result, connection);
    }

    public static boolean isAggregate(String name) {
        Definition definition = ALL.byName.get(name);
        return definition != null && definition.kind() == Definition.Kind.AGGREGATE;
    }

    public static boolean isTable(String name) {
        Definition definition = ALL.byName.get(name);
        return definition != null && definition.kind() == Definition.Kind.TABLE;
    }

    public static Syntax syntaxOf(String name) {
        return ALL.syntaxes.getOrDefault(name, Syntax.PLAIN);
    }

    public static Set<String> names() {
        return Collections.unmodifiableSet(ALL.byName.keySet());
    }

    /** Those that a user calls by name, which leaves out operators. */
    public static Stream<String> documented() {
        return ALL.reference.names().filter(ALL.byName::containsKey).distinct().sorted();
    }

    static VarveException wrongCount(String name) {
        return ErrorCode.WRONG_ARGUMENT_COUNT.error(
                "Incorrect parameter count in the call to native function '" + name + "'");
    }

    /** The page docs/reference/functions.md. */
    public static String reference() {
        return ALL.reference.markdown();
    }

    /**
     * {@code names} are separated by commas, here and below. So are {@code parameters}: one in brackets may be left
     * out, and a last one of three dots allows any number more.
     */
    Reference.Entry scalar(String names, String parameters, Function<Arguments, RexNode> body) {
        return declare(Definition.Kind.SCALAR, names, parameters, (arguments, unused) -> body.apply(arguments));
    }

    /** A function that the parser calls for an operator, or for a {@link #syntax} with keywords. */
    void operator(String names, int fewest, int most, Function<Arguments, RexNode> body) {
        add(names, new Definition(Definition.Kind.SCALAR, fewest, most, (arguments, unused) -> body.apply(arguments)));
    }

    /** Lists a call that the parser reads by itself. */
    Reference.Entry syntax(String names, String parameters) {
        return reference.add(names, parameters);
    }

    /** A function that is one template, which itself gives NULL for a NULL argument. */
    Reference.Entry plain(String names, DataType type, String template, Parameter... parameters) {
        return plain(names, type, Template.of(template), parameters);
    }

    Reference.Entry plain(String names, DataType type, Template template, Parameter... parameters) {
        return scalar(names, spelled(parameters), call -> Rex.call(call.name(), type, template, call.as(parameters)));
    }

    /** A function that is one template, which is not reached when an argument is NULL. */
    Reference.Entry strict(String names, DataType type, String template, Parameter... parameters) {
        return scalar(names, spelled(parameters), call -> Rex.strict(call.name(), type, template, call.as(parameters)));
    }

    Reference.Entry routine(String names, Routine routine, DataType type, Parameter... parameters) {
        return scalar(names, spelled(parameters), call -> Routines.call(routine, type, call.as(parameters)));
    }

    Reference.Entry aggregate(String names, String parameters, BiFunction<Arguments, Aggregation, RexNode> body) {
        return declare(Definition.Kind.AGGREGATE, names, parameters, body);
    }

    Reference.Entry aggregate(
            String name, String parameters, Syntax syntax, BiFunction<Arguments, Aggregation, RexNode> body) {
        syntaxes.put(name, syntax);
        return aggregate(name, parameters, body);
    }

    Reference.Entry window(String names, String parameters, BiFunction<Arguments, Aggregation, RexNode> body) {
        return declare(Definition.Kind.WINDOW, names, parameters, body).note("Needs OVER.");
    }

    Reference.Entry table(String names, String parameters, Function<Arguments, RexNode> rows) {
        return declare(Definition.Kind.TABLE, names, parameters, (arguments, unused) -> rows.apply(arguments));
    }

    /** The form of some functions that has a lambda. {@code body} gets the array of its results, and then the other arguments. */
    Reference.Entry withLambda(String names, String parameters, Function<Arguments, RexNode> body) {
        for (String name : names.split(", ", -1)) {
            syntaxes.put(name, Syntax.LAMBDA);
            operator(name + " LAMBDA", 2, MANY, body);
        }
        return reference.add(names, parameters);
    }

    /** Other names of a function that is already declared. */
    void alias(String names, String function) {
        Definition own = requireNonNull(byName.get(function));
        add(names, new Definition(own.kind(), own.fewest(), own.most(), (call, rows) -> named(
                        function, call.size(), call.context().dialect())
                .bind(new Arguments(function, call.values(), call.context()), rows)));
        Stream.of(names.split(", ", -1))
                .forEach(name -> syntaxes.put(name, syntaxes.getOrDefault(function, Syntax.PLAIN)));
        reference.add(names, "").fromDoris("`" + function + "`.");
    }

    /** Gives functions, already declared, another body for some calls. */
    void overload(String names, Predicate<Arguments> applies, Function<Arguments, RexNode> body) {
        wrap(names, usual -> (call, rows) -> applies.test(call) ? body.apply(call) : usual.bind(call, rows));
    }

    /** Makes a function an aggregate in some dialects. */
    void aggregateIn(List<SqlDialect> dialects, String name, BiFunction<Arguments, Aggregation, RexNode> body) {
        dialects.forEach(dialect ->
                byDialect.put(new Variant(name, dialect), new Definition(Definition.Kind.AGGREGATE, 1, 1, body)));
    }

    /** Gives functions, already declared, another meaning in some dialects. The body may call {@link Arguments#inMySql}. */
    void differ(String names, List<SqlDialect> dialects, BiFunction<Arguments, Aggregation, RexNode> body) {
        for (String name : names.split(", ", -1)) {
            Definition usual = requireNonNull(byName.get(name));
            dialects.forEach(dialect -> byDialect.put(
                    new Variant(name, dialect), new Definition(usual.kind(), usual.fewest(), usual.most(), body)));
        }
    }

    /** Makes functions of characters, already declared, work on bytes when the argument at {@code subject}, or {@link #ANY}, is binary. */
    void bytewise(String names, int subject) {
        wrap(
                names,
                ofText -> (call, unused) -> Texts.areBinary(subject == ANY ? call.values() : List.of(call.get(subject)))
                        ? StringFunctions.onBytes(call, ofText::bind)
                        : ofText.bind(call));
    }

    /** Gives the results of functions, already declared, the collation of some of their arguments. */
    void keepCollation(String names, Function<Arguments, List<RexNode>> sources) {
        wrap(names, plain -> (call, rows) -> Collations.inherited(plain.bind(call, rows), sources.apply(call)));
    }

    /**
     * Makes functions, already declared, look for one of their first two arguments in the other by the collation of those. They get
     * the letters of texts in ASCII. For other texts, {@code inJava} makes the call from the arguments and the collation's name.
     */
    void searchByCollation(String names, @Nullable BiFunction<Arguments, RexNode, RexNode> inJava) {
        wrap(names, plain -> (call, unused) -> {
            List<RexNode> strings = call.values().subList(0, 2);
            Collation collation = Collations.among(strings);
            if (!collation.ignoresCase() || Texts.areBinary(strings)) {
                return plain.bind(call);
            }
            List<RexNode> texts = strings.stream().map(Texts::text).toList();
            RexNode byLetters = plain.bind(new Arguments(
                    call.name(),
                    Stream.concat(Collations.letters(texts).stream(), call.from(2).stream())
                            .toList(),
                    call.context()));
            return inJava == null
                    ? byLetters
                    : call.sql(
                            Rex.type(byLetters),
                            "CASE WHEN strlen($0) = length($0) AND strlen($1) = length($1) THEN $2 ELSE $3 END",
                            texts.get(0),
                            texts.get(1),
                            byLetters,
                            inJava.apply(call, Rex.of(collation.name())));
        });
    }

    private void wrap(String names, Function<Definition, BiFunction<Arguments, Aggregation, RexNode>> body) {
        for (String name : names.split(", ", -1)) {
            Definition inner = requireNonNull(byName.get(name));
            byName.put(name, new Definition(inner.kind(), inner.fewest(), inner.most(), body.apply(inner)));
        }
    }

    private void family(String title, List<Consumer<Functions>> declarations) {
        reference.startFamily(title);
        declarations.forEach(declaration -> declaration.accept(this));
    }

    private static String spelled(Parameter... parameters) {
        return Stream.of(parameters)
                .map(parameter -> parameter.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
    }

    private Reference.Entry declare(
            Definition.Kind kind, String names, String parameters, BiFunction<Arguments, Aggregation, RexNode> body) {
        List<String> all = parameters.isEmpty() ? List.of() : List.of(parameters.split(", ", -1));
        int required = (int) all.stream()
                .filter(parameter -> !parameter.startsWith("[") && !parameter.equals("..."))
                .count();
        add(names, new Definition(kind, required, all.contains("...") ? MANY : all.size(), body));
        return reference.add(names, parameters);
    }

    private void add(String names, Definition definition) {
        for (String name : names.split(", ", -1)) {
            if (byName.put(name, definition) != null) {
                throw new IllegalStateException(name + " is declared twice");
            }
        }
    }

    /** Passes the results of functions, already declared, through another step. */
    void refine(String names, BiFunction<Arguments, RexNode, RexNode> step) {
        wrap(names, plain -> (call, rows) -> step.apply(call, plain.bind(call, rows)));
    }
}
