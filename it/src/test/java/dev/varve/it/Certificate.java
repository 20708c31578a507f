package dev.varve.it;

import java.io.IOException;
import java.nio.file.Path;

/** The paths of a self-signed certificate and its key. */
record Certificate(String file, String key) {
    static Certificate in(Path folder) {
        return new Certificate(
                folder.resolve("cert.pem").toString(), folder.resolve("key.pem").toString());
    }

    /** Writes both with {@code openssl}. {@code kind} is DNS or IP. */
    void issue(String kind, String name) throws IOException, InterruptedException {
        Program.run(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-subj",
                        "/CN=" + name,
                        "-addext",
                        "subjectAltName=" + kind + ":" + name,
                        "-keyout",
                        key,
                        "-out",
                        file)
                .succeeded();
    }
}
