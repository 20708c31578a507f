package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The exit code and the output, with errors, of a program that ran to its end. */
public record Program(int exitCode, String output) {
    public static Program run(String... command) throws IOException, InterruptedException {
        return run(new ProcessBuilder(command));
    }

    static Program run(ProcessBuilder builder) throws IOException, InterruptedException {
        builder.environment().put("LC_ALL", "C.UTF-8");
        // Reading a pipe cannot be interrupted by a test's timeout; waiting can.
        Path output = Files.createTempFile("program", ".log");
        Process process = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            process.getOutputStream().close();
            return new Program(process.waitFor(), new String(Files.readAllBytes(output), UTF_8));
        } finally {
            process.destroyForcibly();
            Files.delete(output);
        }
    }

    /** The output of a run that must have succeeded. */
    public String succeeded() {
        assertThat(exitCode).as(output).isZero();
        return output;
    }
}
