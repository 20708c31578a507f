package dev.varve.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Properties;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VarveDriverTest {
    @Test
    void isFoundByTheServiceLoader() throws SQLException {
        assertThat(ServiceLoader.load(Driver.class)).hasAtLeastOneElementOfType(VarveDriver.class);
        assertThat(DriverManager.getDriver("jdbc:varve://127.0.0.1/db")).isInstanceOf(VarveDriver.class);
    }

    @Test
    void leavesOtherUrlsToOtherDrivers() throws SQLException {
        assertThat(new VarveDriver().connect("jdbc:mysql://127.0.0.1/db", null)).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "//db.example/sales,           //db.example:9030/sales",
        "//db_1:19200,                 //db_1:19200",
        "//[::1]/a?user=b&password=c:, //[::1]:9030/a?user=b&password=c:",
        "//h?connectTimeout=5,         //h:9030?connectTimeout=5"
    })
    void fillsInThePortAndKeepsTheRest(String given, String expected) throws SQLException {
        assertThat(VarveUrl.toMySql("jdbc:varve:" + given)).containsExactly("jdbc:mysql:" + expected);
    }

    @Test
    void givesEachHostTheDatabaseAndOptions() throws SQLException {
        assertThat(VarveUrl.toMySql("jdbc:varve://a,[::1]:7/db?x=1,2"))
                .containsExactly("jdbc:mysql://a:9030/db?x=1,2", "jdbc:mysql://[::1]:7/db?x=1,2");
    }

    @ParameterizedTest
    @CsvSource({
        "reconnectTimeout=soon, reconnectTimeout",
        "reconnectTimeout=-1, reconnectTimeout",
        "reportAsMySql=maybe, reportAsMySql",
        "password=secret%, malformed"
    })
    void refusesABadOption(String option, String named) {
        assertThatThrownBy(() -> new VarveDriver().getPropertyInfo("jdbc:varve://127.0.0.1/db?" + option, null))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining(named)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "h/db", "///db", "//h:0/db", "//h:65536/db", "//h:x/db", "//u:secret@h/db", "//a,/db"})
    void refusesAMalformedUrlWithoutQuotingIt(String rest) {
        assertThatThrownBy(() -> VarveUrl.toMySql("jdbc:varve:" + rest + "?password=secret"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("URL")
                .hasMessageNotContaining("secret");
    }

    @Test
    void onlyThePropertiesCanLetAServerReadLocalFiles() throws SQLException {
        Properties info = new Properties();
        assertThat(option("jdbc:varve://127.0.0.1/db", info)).isEqualTo("false");
        assertThat(option("jdbc:varve://127.0.0.1/db?allowLoadLocalInfile=true", info))
                .isEqualTo("false");
        assertThat(info).isEmpty();
        info.setProperty("allowLoadLocalInfile", "true");
        assertThat(option("jdbc:varve://127.0.0.1/db", info)).isEqualTo("true");
    }

    private static String option(String url, Properties info) throws SQLException {
        return Arrays.stream(new VarveDriver().getPropertyInfo(url, info))
                .filter(option -> option.name.equals("allowLoadLocalInfile"))
                .findFirst()
                .orElseThrow()
                .value;
    }
}
