package dev.varve.frontend.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecallTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE USER a IDENTIFIED BY 'hunter2'",
                "create user if not exists a identifed by hunter2",
                "ALTER USER a IDENTIFIED BY 'x;hunter2'",
                "CREATE USER a IDENTIFIED BY 'it's;hunter2'",
                "SET PASSWORD = PASSWORD('hunter2')",
                "GRANT ALL ON *.* TO a IDENTIFIED BY \"hunter2\"",
                "PREPARE s FROM 'CREATE USER a IDENTIFIED BY ''hunter2'' '",
                "SET @password = 'hunter2'",
                "SELECT AES_ENCRYPT(a, 'hunter2') FROM t",
                "SELECT * FROM FILES('path' = 's3://b/k', 'aws.s3.secret_key' = 'hunter2')",
                "SELECT * FROM FILES('path' = 'https://me:hunter2@host/k')",
                "CREATE ROUTINE LOAD j ON t FROM KAFKA ('property.sasl.jaas.config' = 'hunter2')",
                "SELECT 1 -- the password is hunter2",
                "SET @token = 'hunter2"
            })
    void keepsNoSecret(String statement) {
        assertThat(Recall.withoutSecrets("SELECT 'kept';\n" + statement, false))
                .startsWith("SELECT 'kept';\n")
                .doesNotContain("hunter2");
    }

    @Test
    void keepsTheRest() {
        String plain = "SELECT password_age FROM t; /* ; */ SELECT 'a;b' FROM t WHERE order_key = 'x'\n";
        assertThat(Recall.withoutSecrets(plain, false)).isEqualTo(plain);
        assertThat(Recall.withoutSecrets("CREATE USER 'a'@'%' IDENTIFIED BY 'p'; GRANT SELECT ON d.* TO 'a'", true))
                .isEqualTo("CREATE USER 'a'@'%' ***; GRANT SELECT ON d.* TO 'a'");
    }
}
