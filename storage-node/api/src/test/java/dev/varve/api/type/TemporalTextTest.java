package dev.varve.api.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemporalTextTest {
    @Test
    void readsBackWhatIsPrinted() {
        Random random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            long seconds = random.nextLong(-60_000_000_000L, 250_000_000_000L);
            Value time = new Value.DateTime(seconds * Value.MICROS_PER_SECOND + (i % 2) * random.nextLong(1_000_000));
            Value duration = new Value.Time(random.nextLong(-3_000_000_000_000L, 3_000_000_000_000L));
            assertThat(TemporalText.dateTime(ValueText.of(time), ZoneOffset.UTC))
                    .isEqualTo(time);
            assertThat(TemporalText.time(ValueText.of(duration))).isEqualTo(duration);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-01-02T03:00:00Z", "2024-01-02 04:30:00+01:30", "2024-01-02 05:00:00"})
    void movesAnOffsetToTheZone(String text) {
        assertThat(TemporalText.dateTime(text, ZoneOffset.ofHours(2)))
                .isEqualTo(Value.of(LocalDateTime.of(2024, 1, 2, 5, 0)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "yesterday", "2023-02-29 00:00:00", "2024-13-01", "2024-01-01 00:00:60"})
    void answersNullForAnythingElse(String text) {
        assertThat(TemporalText.dateTime(text, ZoneOffset.UTC)).isNull();
        assertThat(TemporalText.time(text)).isNull();
    }
}
