package dev.varve.frontend.base.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.optimizer.statement.Secrets;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class MasksTest {
    @Test
    void literalsAndWhatMayBeMistypedOnesAreHidden() {
        assertThat(Masks.statement(
                        "INSERT INTO d.`t'1` VALUES (1.5e+3, 'a''b', x'0F', x'z', 12ab, €5, @v, @'w') /* it's */ /*!99999 7 */ -- c",
                        true))
                .isEqualTo("INSERT INTO d.`t'1` VALUES (?, ?, ?, ?, ?, ?, @v, @?) /* ? */ /* ? */ -- c");
    }

    @Test
    void aQuoteThatIsLeftOverEndsTheTextAtItsFirstQuote() {
        assertThat(Masks.statement("SET a = 'it's secret', b = 2", true)).isEqualTo("SET a = ?");
        assertThat(Masks.statement("SET a = ‘two words’", true)).isEqualTo("SET a = ?");
        assertThat(Masks.statement("SET a = 'x', b = 'cut", false)).isEqualTo("SET a = ?, b = ?");
    }

    @Test
    void onlyASemicolonOutsideQuotesWithMoreAfterItMakesSeveralStatements() {
        assertThat(Masks.hasSeveralStatements("SELECT ';x'; ")).isFalse();
        assertThat(Masks.hasSeveralStatements("SELECT 1;x")).isTrue();
    }

    @Test
    void theValuesOfSecretPropertiesAreHiddenInAnyStatement() {
        for (String key : List.of(
                "property.sasl.password",
                "AWS_SECRET_KEY",
                "s3.session_token",
                "property.sasl.jaas.config",
                "basic.auth.user.info",
                "gcp.credential.json",
                "property.ssl.key",
                "aws.s3.access_key")) {
            for (String value : List.of("'hush'", "/* c */ \"hu\\\"hush\"", "'hush, cut")) {
                String sql = "SELECT 1 FROM f(\"a\" = \"b\", \"" + key + "\" = " + value;
                StatementText text = new StatementText(sql);
                text.parsedAs(new Statement.Backup(null), sql);
                assertThat(text.shown())
                        .startsWith("SELECT 1 FROM f(\"a\" = \"b\"")
                        .doesNotContain("hush");
            }
        }
        assertThat(Secrets.hidden("('url' = 'https://ann:hush@host/', 'b' = 'http://host:80/a')"))
                .isEqualTo("('url' = \"***\", 'b' = 'http://host:80/a')");
        assertThat(Secrets.hiddenInFileCalls("SELECT 'token' = 'a' FROM s3(secret_key = 'hush') WHERE 'token' = 'b'"))
                .isEqualTo("SELECT 'token' = 'a' FROM s3(secret_key = \"***\") WHERE 'token' = 'b'");
    }
}
