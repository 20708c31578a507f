package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Encryption and passwords, from the command line to real clients. */
class TlsIT {
    private static final Map<String, String> PASSWORD = Map.of("VARVE_ROOT_PASSWORD", "open");

    @TempDir
    Path folder;

    @Test
    void aGeneratedCertificateCanBeVerifiedAndPlainClientsRefused() throws Exception {
        try (VarveProcess server = VarveProcess.serve(folder, PASSWORD, "--require-tls")) {
            String mariadb = "jdbc:mariadb://127.0.0.1:" + server.port() + "/";
            for (String url : List.of(
                    server.url(),
                    mariadb + "?sslMode=verify-full&serverSslCert=" + folder.resolve("data/tls/cert.pem"))) {
                try (Sql sql = new Sql(DriverManager.getConnection(url, "root", "open"))) {
                    assertThat(sql.lines("SHOW STATUS LIKE 'Ssl_version'")).containsExactly("Ssl_version TLSv1.3");
                }
                assertRefused(1045, url, "wrong");
            }
            assertRefused(3159, mariadb, "open");
            assertRefused(3159, server.url() + "?sslMode=DISABLED", "open");
        }
    }

    @Tag("programs")
    @Test
    void theShellsVerifyAUsersCertificate() throws Exception {
        Certificate certificate = Certificate.in(folder);
        certificate.issue("IP", "127.0.0.1");
        try (VarveProcess server = VarveProcess.serve(
                folder, PASSWORD, "--tls-cert", certificate.file(), "--tls-key", certificate.key())) {
            try (Sql root = new Sql(DriverManager.getConnection(server.url(), "root", "open"))) {
                root.run("CREATE USER app IDENTIFIED BY 'secret'");
            }
            String query = "SHOW STATUS LIKE 'Ssl_version'";
            assertThat(Program.run(server.client(
                                    "mysql",
                                    "--user=app",
                                    "-psecret",
                                    "--ssl-mode=VERIFY_IDENTITY",
                                    "--ssl-ca=" + certificate.file(),
                                    "-Ne",
                                    query))
                            .succeeded())
                    .contains("TLSv1.3");
            assertThat(Program.run(server.client(
                                    "mariadb",
                                    "--user=app",
                                    "-psecret",
                                    "--ssl-verify-server-cert",
                                    "--ssl-ca=" + certificate.file(),
                                    "-Ne",
                                    query))
                            .succeeded())
                    .contains("TLSv1.3");
            assertThat(Program.run(server.client(
                                    "mysql", "--user=app", "-psecret", "--ssl-mode=DISABLED", "-Ne", query))
                            .succeeded())
                    .doesNotContain("TLS");
            assertThat(Program.run(server.client("mariadb", "--user=app", "-psecret", "--skip-ssl", "-Ne", query))
                            .succeeded())
                    .doesNotContain("TLS");
        }
        assertThat(folder.resolve("data/tls")).doesNotExist();
    }

    private static void assertRefused(int error, String url, String password) {
        assertThatThrownBy(() -> DriverManager.getConnection(url, "root", password))
                .isInstanceOfSatisfying(SQLException.class, failure -> assertThat(failure.getErrorCode())
                        .isEqualTo(error));
    }
}
