package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** The exit code and the output, with errors, of a program that ran to its end. */
record Program(int exitCode, String output) {
    static Program run(String... command) throws IOException, InterruptedException {
        return run(new ProcessBuilder(command));
    }

    static Program run(ProcessBuilder builder) throws IOException, InterruptedException {
        builder.environment().put("LC_ALL", "C.UTF-8");
        Process process = builder.redirectErrorStream(true).start();
        try {
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Program(process.waitFor(), output);
        } finally {
            process.destroyForcibly();
        }
    }

    /** The output of a run that must have succeeded. */
    String succeeded() {
        assertThat(exitCode).as(output).isZero();
        return output;
    }
}
