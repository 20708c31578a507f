package dev.varve.api.routine;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Json;
import dev.varve.api.type.JsonText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A path in MySQL's JSON path language. As in MySQL, an index treats what is not an array as an array of one. */
public record JsonPath(List<Step> steps) {
    private static final String NAME = "[\\p{L}_$][\\p{L}\\p{M}\\p{Nd}_$]*+";
    private static final String INDEX = "\\d{1,9}+|last(?:\\s*+-\\s*+\\d{1,9}+)?";
    private static final Pattern BARE_KEY = Pattern.compile(NAME);
    private static final Pattern STEP = Pattern.compile("\\G\\s*+(?:\\*\\*(?=\\s*+[.\\[])|\\.\\s*+(?<key>" + NAME
            + "|\"(?:[^\"\\\\]++|\\\\.)*+\"|\\*)|\\[\\s*+(?:(?<all>\\*)|(?<from>" + INDEX + ")(?:\\s++to\\s++(?<to>"
            + INDEX + "))?)\\s*+])");
    private static final int MAX_STEPS = 200;

    public sealed interface Step {}

    public record Key(String name) implements Step {}

    /** A negative index counts from the end, where -1 is the last. */
    public record Cell(int index) implements Step {
        int in(List<Json> items) {
            return index < 0 ? items.size() + index : index;
        }
    }

    record Range(Cell from, Cell to) implements Step {}

    enum Wildcard implements Step {
        MEMBERS,
        ITEMS,
        DESCENDANTS
    }

    /** A value, and the path without wildcards that leads to it. */
    record Match(String path, Json value) {
        Match member(Map.Entry<String, Json> member) {
            String key = member.getKey();
            return new Match(
                    path + "." + (BARE_KEY.matcher(key).matches() ? key : JsonText.quote(key)), member.getValue());
        }

        Match item(int index) {
            return value instanceof Json.Array array
                    ? new Match(path + "[" + index + "]", array.items().get(index))
                    : this;
        }

        Stream<Match> children() {
            return value instanceof Json.Members object
                    ? object.byKey().entrySet().stream().map(this::member)
                    : IntStream.range(0, value.children().size()).mapToObj(this::item);
        }

        /** Itself, then all that it holds, in the order of the document. */
        Stream<Match> descendants() {
            List<Match> all = new ArrayList<>();
            collect(all);
            return all.stream();
        }

        private void collect(List<Match> all) {
            all.add(this);
            for (Match child : children().toList()) {
                child.collect(all);
            }
        }
    }

    public static JsonPath parse(String text) {
        String written = text.strip();
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(written).region(Math.min(1, written.length()), written.length());
        int end = 1;
        for (; steps.size() < MAX_STEPS && step.find(); end = step.end()) {
            steps.add(step(step, text));
        }
        if (!written.startsWith("$") || end < written.length()) {
            throw invalid(text);
        }
        return new JsonPath(steps);
    }

    /** A path that can lead to one value at most. */
    static JsonPath single(String text) {
        JsonPath path = parse(text);
        if (!path.isSingle()) {
            throw ErrorCode.JSON_WILDCARD.error(
                    "In this situation, path expressions may not contain the * and ** tokens or an array range.");
        }
        return path;
    }

    private static Step step(Matcher step, String text) {
        String key = step.group("key");
        if (key != null && key.startsWith("\"")) {
            if (JsonText.normalize(key) == null) {
                throw invalid(text);
            }
            return new Key(JsonText.unquoted(JsonText.read(key)));
        } else if (key != null) {
            return key.equals("*") ? Wildcard.MEMBERS : new Key(key);
        } else if (step.group("from") == null) {
            return step.group("all") != null ? Wildcard.ITEMS : Wildcard.DESCENDANTS;
        }
        Cell from = cell(step.group("from"));
        if (step.group("to") == null) {
            return from;
        }
        Cell to = cell(step.group("to"));
        if ((from.index() < 0) == (to.index() < 0) && from.index() > to.index()) {
            throw invalid(text);
        }
        return new Range(from, to);
    }

    private static Cell cell(String index) {
        int number = Integer.parseInt("0" + index.replaceAll("\\D", ""));
        return new Cell(index.startsWith("last") ? -1 - number : number);
    }

    private static VarveException invalid(String text) {
        return ErrorCode.INVALID_JSON_PATH.error("Invalid JSON path expression '" + text + "'");
    }

    boolean isSingle() {
        return steps.stream().allMatch(step -> step instanceof Key || step instanceof Cell);
    }

    Step last() {
        return steps.get(steps.size() - 1);
    }

    JsonPath parent() {
        return new JsonPath(steps.subList(0, steps.size() - 1));
    }

    List<Json> values(Json document) {
        return find(document).stream().map(Match::value).toList();
    }

    List<Match> find(Json document) {
        List<Match> found = List.of(new Match("$", document));
        for (Step step : steps) {
            Set<String> seen = new HashSet<>();
            found = found.stream()
                    .flatMap(match -> follow(match, step))
                    .filter(match -> seen.add(match.path()))
                    .toList();
        }
        return found;
    }

    private static Stream<Match> follow(Match from, Step step) {
        Json value = from.value();
        if (step instanceof Key key) {
            Json member = value instanceof Json.Members object ? object.byKey().get(key.name()) : null;
            return member == null ? Stream.empty() : Stream.of(from.member(Map.entry(key.name(), member)));
        } else if (step instanceof Cell cell) {
            return follow(from, new Range(cell, cell));
        } else if (step instanceof Range range) {
            List<Json> items = value.asItems();
            return IntStream.rangeClosed(
                            Math.max(0, range.from().in(items)),
                            Math.min(range.to().in(items), items.size() - 1))
                    .mapToObj(from::item);
        }
        return switch ((Wildcard) step) {
            case MEMBERS -> value instanceof Json.Members ? from.children() : Stream.empty();
            case ITEMS -> value instanceof Json.Array ? from.children() : Stream.empty();
            case DESCENDANTS -> from.descendants();
        };
    }

    /** The document with the one value that this leads to changed; as it was, if there is none. */
    Json update(Json document, UnaryOperator<Json> change) {
        if (steps.isEmpty()) {
            return change.apply(document);
        }
        List<Json> found = new JsonPath(steps.subList(0, 1)).values(document);
        if (found.isEmpty()) {
            return document;
        }
        Json changed = new JsonPath(steps.subList(1, steps.size())).update(found.get(0), change);
        if (steps.get(0) instanceof Key key) {
            return ((Json.Members) document).with(key.name(), changed);
        } else if (document instanceof Json.Array array) {
            List<Json> items = new ArrayList<>(array.items());
            items.set(((Cell) steps.get(0)).in(items), changed);
            return new Json.Array(items);
        }
        return changed;
    }
}
