package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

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

    /** One of Varve's commands, in this JVM, which saves starting one. */
    static Program run(Callable<Integer> command, List<String> arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        int exitCode = new CommandLine(command).setOut(writer).setErr(writer).execute(arguments.toArray(String[]::new));
        return new Program(exitCode, output.toString());
    }

    /** One of MySQL's or MariaDB's command-line programs, as root on a loopback port. */
    static ProcessBuilder client(String program, int port, String... options) {
        ProcessBuilder builder =
                new ProcessBuilder(program, "--no-defaults", "-h", "127.0.0.1", "-P", "" + port, "-u", "root");
        builder.command().addAll(List.of(options));
        return builder;
    }

    /** The output of a run that must have succeeded. */
    public String succeeded() {
        assertThat(exitCode).as(output).isZero();
        return output;
    }
}
