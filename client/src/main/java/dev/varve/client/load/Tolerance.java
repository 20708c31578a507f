package dev.varve.client.load;

import picocli.CommandLine.Option;

/** What the user allows a load to lose. */
final class Tolerance {
    @Option(names = "--skip-bad-rows", description = "Load the good rows, and report the others.")
    boolean skipsBadRows;

    @Option(names = "--ignore-extra-columns", description = "Leave out the columns that the table lacks.")
    boolean ignoresExtraColumns;

    @Option(names = "--round", description = "Round values that have more decimal places than their column.")
    boolean rounds;
}
