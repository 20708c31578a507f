package dev.varve.frontend.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        a/*.csv | a/x.csv | true
        a/*.csv | a/b/x.csv | false
        a/* | a/b/x.csv | false
        a/*/ | a/b/c/x.csv | true
        a | a/b/x.csv | true
        a | ab | false
        a | a/_SUCCESS | false
        a | a/_tmp/x | false
        a | a/_k=1/x | true
        a/* | a/.x | false
        a/_* | a/_x | true
        a/**/*.csv | a/x.csv | true
        a/**/*.csv | a/b/c/x.csv | true
        a/** | a/b/x | true
        a/?[0-9][^x] | a/é1y | true
        a/?[0-9][^x] | a/é1x | false
        {a,b/{c,d}}/x | b/d/x | true
        f{08..11,20} | f09 | true
        f{08..11,20} | f9 | false
        *a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b | aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa | false
        """)
    void aPathMatches(String pattern, String path, boolean matches) {
        assertThat(Glob.of(pattern).below(List.of(path.split("/", -1))).isMatch())
                .isEqualTo(matches);
    }

    @Test
    void dotsAndEndlessAlternativesAreRefused() {
        assertThatThrownBy(() -> Glob.of("a/{b,..}/c")).hasMessageContaining("'..'");
        assertThatThrownBy(() -> Glob.of("{0..999999999}")).hasMessageContaining("alternatives");
        assertThatThrownBy(() -> Glob.of("{a,b}".repeat(40))).hasMessageContaining("alternatives");
    }
}
