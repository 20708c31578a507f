package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server fetches the credentials of a role and of single sign-on. One script on loopback plays those services and S3. */
@Timeout(120)
class AwsCredentialsIT {
    @TempDir
    Path home;

    @Test
    void ofARole() throws Exception {
        Path token = Files.writeString(home.resolve("token"), "a-token");
        assertThat(signatures(
                        Map.of(
                                "AWS_ROLE_ARN",
                                "arn:aws:iam::123456789012:role/varve",
                                "AWS_WEB_IDENTITY_TOKEN_FILE",
                                token.toString()),
                        """
<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
<AccessKeyId>ROLEKEY</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
<Expiration>2999-01-01T00:00:00Z</Expiration>
</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>
"""))
                .contains("Credential=ROLEKEY/");
    }

    @Test
    void ofSingleSignOn() throws Exception {
        String session =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest("work".getBytes(UTF_8)));
        Files.writeString(
                Files.createDirectories(home.resolve(".aws/sso/cache")).resolve(session + ".json"),
                "{\"accessToken\": \"t\", \"expiresAt\": \"2999-01-01T00:00:00Z\"}");
        Files.writeString(home.resolve(".aws/config"), """
[default]
sso_session = work
sso_account_id = 123456789012
sso_role_name = varve
[sso-session work]
sso_region = us-east-1
sso_start_url = http://127.0.0.1/start
""");
        assertThat(signatures(Map.of(), """
{"roleCredentials": {"accessKeyId": "SSOKEY", "secretAccessKey": "s", "sessionToken": "t", "expiration": 32472144000000}}
""")).contains("Credential=SSOKEY/");
    }

    /** What the server sends to a store that refuses it, and what it then prints. */
    private String signatures(Map<String, String> variables, String credentials) throws Exception {
        List<String> signatures = new CopyOnWriteArrayList<>();
        HttpServer aws = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        aws.createContext("/", exchange -> answer(exchange, 200, credentials));
        aws.createContext("/bucket", exchange -> {
            signatures.add(exchange.getRequestHeaders().getFirst("Authorization"));
            answer(exchange, 403, "<Error><Code>AccessDenied</Code></Error>");
        });
        aws.start();
        try {
            String endpoint = "http://127.0.0.1:" + aws.getAddress().getPort();
            ProcessBuilder serve = new ProcessBuilder(
                    Launched.LAUNCHER,
                    "serve",
                    "--data",
                    home.resolve("data").toString(),
                    "--port",
                    "0",
                    "--http-port",
                    "0",
                    "--store",
                    "s3://bucket",
                    "--s3-endpoint",
                    endpoint);
            // The SDK may ask nobody else.
            Map<String, String> environment = serve.environment();
            environment.keySet().removeIf(name -> name.matches("(?i)AWS_.*|.*_proxy"));
            environment.putAll(Map.of(
                    "HOME",
                    home.toString(),
                    "AWS_EC2_METADATA_DISABLED",
                    "true",
                    "AWS_REGION",
                    "us-east-1",
                    "AWS_ENDPOINT_URL",
                    endpoint,
                    "https_proxy",
                    endpoint,
                    "no_proxy",
                    "127.0.0.1"));
            environment.putAll(variables);
            String output = Program.run(serve).output();
            return signatures + output;
        } finally {
            aws.stop(0);
        }
    }

    private static void answer(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
