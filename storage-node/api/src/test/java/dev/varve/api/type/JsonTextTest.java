package dev.varve.api.type;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTextTest {
    @Test
    void sortsKeysByBytesAndIsItsOwnNormalForm() {
        String normal = "{\"z\": {}, \"ab\": [], \"é\": [null, true, \"😀\\n\"]}";
        assertThat(JsonText.normalize(" {\"\\u00e9\":[null,true,\"\\ud83d\\ude00\\n\"],\"ab\":[],\"z\":{}}"))
                .isEqualTo(normal);
        assertThat(JsonText.normalize(normal)).isEqualTo(normal);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{a: 1}", "[1,]", "NaN", "01", "'a'", "{\"\\udc00\": 1}"})
    void refusesWhatIsNotJson(String text) {
        assertThat(JsonText.normalize(text)).isNull();
    }

    @Test
    void refusesEndlessNesting() {
        assertThat(JsonText.normalize("[".repeat(100_000) + "]".repeat(100_000)))
                .isNull();
    }
}
