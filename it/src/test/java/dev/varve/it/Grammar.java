package dev.varve.it;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes random sentences from rules. The format is at the top of differential/grammar.txt. */
record Grammar(Map<String, List<String>> rules) {
    private static final Pattern REFERENCE = Pattern.compile("<([A-Za-z][\\w.]*)>");

    /** The chance of a leaf, by how many rules that have leaves are open. */
    private static final double[] LEAF_CHANCE = {0.05, 0.7, 0.9, 1};

    static Grammar read(Path file) throws IOException {
        Map<String, List<String>> rules = new HashMap<>();
        List<String> alternatives = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
            if (line.startsWith(" ")) {
                alternatives.addAll(List.of(line.strip().split(" ; ")));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                alternatives = new ArrayList<>();
                rules.put(line, alternatives);
            }
        }
        return new Grammar(rules);
    }

    String sentence(String rule, Random random) {
        return expand(rule, random, 0);
    }

    private String expand(String rule, Random random, int depth) {
        boolean hasLeaf = rules.containsKey(rule + ".leaf");
        boolean leaf = hasLeaf && random.nextDouble() < LEAF_CHANCE[Math.min(depth, LEAF_CHANCE.length - 1)];
        List<String> alternatives = requireNonNull(rules.get(leaf ? rule + ".leaf" : rule), rule);
        // The rule "any" only chooses another.
        int inner = hasLeaf && !rule.equals("any") ? depth + 1 : depth;
        return REFERENCE
                .matcher(alternatives.get(random.nextInt(alternatives.size())))
                .replaceAll(reference -> Matcher.quoteReplacement(expand(reference.group(1), random, inner)));
    }
}
