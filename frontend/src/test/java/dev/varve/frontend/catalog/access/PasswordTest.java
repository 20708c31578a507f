package dev.varve.frontend.catalog.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.type.ByteString;
import dev.varve.frontend.ServerTest;
import dev.varve.frontend.catalog.account.Scramble;
import dev.varve.frontend.catalog.account.ShaCrypt;
import dev.varve.frontend.catalog.account.StoredPassword;
import dev.varve.frontend.wire.console.SignIns;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordTest extends ServerTest {
    private static final String HOST = "127.0.0.1";

    private Passwords.Check check(String user) {
        return server.parts().passwords().check(user, HOST);
    }

    private boolean signsIn(String user, String password) {
        return server.frontend().sessions().authenticate(user, password, HOST).isPresent();
    }

    @Test
    void theSlowHashIsMySqls() {
        // The authentication_string that MySQL 9.6 stored for this password.
        String stored = new String(
                HexFormat.of()
                        .parseHex("2441243030412431624C73326F462B3B36570C0F0213752F282325434547627A644C474B39375A33"
                                + "78366C6143734D766D6162594749394D33672F6A4F7047483137582F5437"),
                ISO_8859_1);
        assertThat(ShaCrypt.matches(stored, "pässword one".getBytes(UTF_8))).isTrue();
        assertThat(ShaCrypt.matches(stored, "pässword two".getBytes(UTF_8))).isFalse();
    }

    @Test
    void equalPasswordsAreStoredDifferentlyAndTheFastHashOnlyInMemory() {
        server.run("CREATE USER ann IDENTIFIED BY 'secret', bob IDENTIFIED BY 'secret'");
        assertThat(check("ann").stored()).isNotEqualTo(check("bob").stored());
        server.restart();
        assertThat(signsIn("ann", "Secret")).isFalse();
        assertThat(signsIn("ann", "")).isFalse();
        assertThat(signsIn("nobody", "secret")).isFalse();
        assertThat(check("ann").fastHash()).isEmpty();
        assertThat(signsIn("ann", "secret")).isTrue();
        assertThat(check("ann").fastHash()).isPresent();

        server.run("ALTER USER ann IDENTIFIED BY 'another'");
        assertThat(signsIn("ann", "secret")).isFalse();
        assertThat(signsIn("ann", "another")).isTrue();
        server.assertFails(1819, "ALTER USER ann IDENTIFIED BY '" + "x".repeat(257) + "'");
    }

    private static ByteString answer(String password, String nonce) {
        return ByteString.wrap(Scramble.answer(Scramble.sha256(password.getBytes(UTF_8)), nonce));
    }

    @Test
    void theAnswerToTheSaltCountsOnlyWithOneToTheFreshNonce() {
        server.run("CREATE USER ann IDENTIFIED BY 'secret'");
        server.restart();
        ByteString fresh = answer("secret", "fresh");
        ByteString toSalt = answer("secret", check("ann").salt());
        assertThat(check("ann").acceptsAnswer(fresh, "fresh")).isFalse();
        assertThat(check("ann").acceptsAnswers(fresh, "later", toSalt)).isFalse();
        assertThat(check("ann").acceptsAnswers(toSalt, "fresh", toSalt)).isFalse();
        assertThat(check("ann").acceptsAnswers(fresh, "fresh", fresh)).isFalse();
        assertThat(check("ann").acceptsAnswers(fresh, "fresh", toSalt)).isTrue();
        assertThat(check("ann").acceptsAnswer(fresh, "fresh")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUnsaltedHashIsReplacedAtTheNextLogin(boolean givesPassword) throws IOException {
        StoredPassword old = new StoredPassword.Unsalted(
                ByteString.wrap(Scramble.sha256(Scramble.sha256("secret".getBytes(UTF_8)))));
        server.run("CREATE USER ann, bob; GRANT SELECT ON db.* TO ann");
        server.frontend()
                .catalog()
                .change(editor -> editor.putAccount(editor.state()
                        .accounts()
                        .forLogin("ann", HOST)
                        .orElseThrow()
                        .withPassword(old)));
        server.restart();
        assertThat(signsIn("ann", "wrong")).isFalse();
        assertThat(check("ann").stored()).isEqualTo(old);

        assertThat(givesPassword || check("ann").acceptsAnswer(answer("secret", "fresh"), "fresh"))
                .isTrue();
        SignIns console = new SignIns(
                server.parts().passwords(),
                server.frontend().catalog(),
                server.frontend().audit(),
                server.clock);
        assertThat(console.find(
                        console.begin("ann", "secret", HOST).orElseThrow().token(), HOST))
                .isPresent();
        server.restart();
        assertThat(check("ann").stored()).isInstanceOf(StoredPassword.Salted.class);
        assertThat(signsIn("ann", "wrong")).isFalse();
        assertThat(signsIn("ann", "secret")).isTrue();
        assertThat(server.rows("SHOW GRANTS FOR ann")).hasSize(2);
        assertThat(Files.readString(folder.resolve("catalog.db"), ISO_8859_1)).doesNotContain(old.encode());
    }
}
