package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Progress;
import java.io.PrintWriter;
import java.util.Arrays;

/** What an import prints. Names and values are the source's, and so cannot be trusted with the terminal. */
record Report(PrintWriter out, PrintWriter errors) {
    void result(String line) {
        out.println(Failure.printable(line));
        out.flush();
    }

    void statement(String sql) {
        Arrays.stream((sql + ";").split("\n", -1)).forEach(this::result);
    }

    void note(String line) {
        errors.println(Failure.printable(line));
        errors.flush();
    }

    Progress progress() {
        return new Progress(errors, "Copying");
    }
}
