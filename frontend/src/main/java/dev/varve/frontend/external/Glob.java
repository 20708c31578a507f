package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A pattern of paths, matched one name at a time, so that a walk can leave out the folders that hold no match.
 *
 * <p>It has {@code *}, {@code ?}, {@code [a-z]}, {@code [^a-z]}, {@code {a,b}}, {@code {1..9}} and {@code **}. If its last name has no
 * wildcard, it also stands for all the files below. A name that starts with a dot or an underscore is that of a marker or of unfinished
 * work, and matches only a pattern that starts so.
 */
final class Glob {
    private static final int MOST_ALTERNATIVES = 4096;
    private static final int LONGEST = 2048;
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*)}");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})\\.\\.(\\d{1,9})");
    private static final Pattern HIDDEN = Pattern.compile("\\..*|_[^=]*", Pattern.DOTALL);
    private static final String ANY_DEPTH = "**";

    /** What is left of one alternative. */
    private record Rest(List<String> names, boolean takesFolder) {
        Rest next() {
            return new Rest(names.subList(1, names.size()), takesFolder);
        }
    }

    private final Set<Rest> rests;

    private Glob(Set<Rest> rests) {
        this.rests = rests;
    }

    static Glob of(String pattern) {
        if (pattern.length() > LONGEST) {
            throw ErrorCode.INVALID.error("A path may have " + LONGEST + " characters");
        }
        Set<Rest> rests = new HashSet<>();
        for (String plain : alternatives(pattern)) {
            List<String> names = Stream.of(plain.split("/", -1))
                    .filter(name -> !name.isEmpty())
                    .toList();
            if (names.contains("..") || names.contains(".")) {
                throw ErrorCode.INVALID.error("A path may not hold '.' or '..' as a name");
            }
            String last = plain.substring(plain.lastIndexOf('/') + 1);
            rests.add(
                    new Rest(names, last.equals(ANY_DEPTH) || literalStart(last).equals(last)));
        }
        return new Glob(rests);
    }

    /** The text before the first wildcard. */
    static String literalStart(String pattern) {
        Matcher wildcard = WILDCARD.matcher(pattern);
        return wildcard.find() ? pattern.substring(0, wildcard.start()) : pattern;
    }

    private static List<String> alternatives(String pattern) {
        List<String> done = new ArrayList<>();
        Deque<String> open = new ArrayDeque<>(List.of(pattern));
        while (!open.isEmpty()) {
            String text = open.pop();
            Matcher braces = BRACES.matcher(text);
            if (braces.find()) {
                Stream.of(braces.group(1).split(",", -1))
                        .flatMap(Glob::counted)
                        .limit(MOST_ALTERNATIVES + 1L)
                        .forEach(choice ->
                                open.push(text.substring(0, braces.start()) + choice + text.substring(braces.end())));
            } else {
                done.add(text);
            }
            if (done.size() + open.size() > MOST_ALTERNATIVES) {
                throw ErrorCode.INVALID.error("The braces of a path may give " + MOST_ALTERNATIVES + " alternatives");
            }
        }
        return done;
    }

    /** A range keeps the zeros in front of its first number. */
    private static Stream<String> counted(String choice) {
        Matcher range = RANGE.matcher(choice);
        if (!range.matches()) {
            return Stream.of(choice);
        }
        int from = Integer.parseInt(range.group(1));
        int to = Integer.parseInt(range.group(2));
        int width = range.group(1).startsWith("0") ? range.group(1).length() : 1;
        return IntStream.rangeClosed(Math.min(from, to), Math.max(from, to))
                .limit(MOST_ALTERNATIVES + 1L)
                .mapToObj(Integer::toString)
                .map(digits -> "0".repeat(Math.max(0, width - digits.length())) + digits);
    }

    /** What must match below a name. */
    Glob below(String name) {
        boolean hidden = HIDDEN.matcher(name).matches();
        Set<Rest> next = new HashSet<>();
        for (Rest start : rests) {
            Rest rest = start;
            for (; !rest.names().isEmpty() && rest.names().get(0).equals(ANY_DEPTH); rest = rest.next()) {
                if (!hidden) {
                    next.add(rest);
                }
            }
            if (rest.names().isEmpty()) {
                if (rest.takesFolder() && !hidden) {
                    next.add(rest);
                }
            } else if ((!hidden || rest.names().get(0).charAt(0) == name.charAt(0))
                    && matches(rest.names().get(0), name)) {
                next.add(rest.next());
            }
        }
        return new Glob(next);
    }

    Glob below(List<String> names) {
        Glob rest = this;
        for (String name : names) {
            rest = rest.below(name);
        }
        return rest;
    }

    /** Whether a file at the names so far matches. */
    boolean isMatch() {
        return rests.stream().anyMatch(rest -> rest.names().isEmpty());
    }

    /** Whether a folder at the names so far may hold a match. */
    boolean goesOn() {
        return rests.stream().anyMatch(rest -> !rest.names().isEmpty() || rest.takesFolder());
    }

    /** It goes back only to the last star, so it takes no longer than the product of the lengths. */
    private static boolean matches(String pattern, String name) {
        int at = 0;
        int star = -1;
        int retry = 0;
        for (int i = 0; i < name.length(); ) {
            int letter = name.codePointAt(i);
            int after = at < pattern.length() ? afterMatch(pattern, at, letter) : -1;
            if (pattern.startsWith("*", at)) {
                star = ++at;
                retry = i;
            } else if (after >= 0) {
                at = after;
                i += Character.charCount(letter);
            } else if (star < 0) {
                return false;
            } else {
                at = star;
                retry += Character.charCount(name.codePointAt(retry));
                i = retry;
            }
        }
        return pattern.chars().skip(at).allMatch(c -> c == '*');
    }

    /** Where the pattern goes on if its next item takes a letter; otherwise -1. */
    private static int afterMatch(String pattern, int at, int letter) {
        int item = pattern.codePointAt(at);
        int close = item == '[' ? pattern.indexOf(']', at + 2) : -1;
        if (close < 0) {
            return item == '?' || item == letter ? at + Character.charCount(item) : -1;
        }
        boolean negated = "^!".indexOf(pattern.charAt(at + 1)) >= 0;
        int[] set =
                pattern.substring(at + (negated ? 2 : 1), close).codePoints().toArray();
        boolean found = false;
        for (int i = 0; i < set.length; ) {
            boolean range = i + 2 < set.length && set[i + 1] == '-';
            found |= letter >= set[i] && letter <= set[range ? i + 2 : i];
            i += range ? 3 : 1;
        }
        return found != negated ? close + 1 : -1;
    }
}
