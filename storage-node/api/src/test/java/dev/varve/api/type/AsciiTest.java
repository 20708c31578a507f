package dev.varve.api.type;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The Java library's printing is the reference. */
class AsciiTest {
    private static final int AT = 3;

    private static LongStream numbers() {
        Random random = new Random(5);
        return LongStream.concat(
                LongStream.of(0, -1, Long.MIN_VALUE, Long.MAX_VALUE),
                LongStream.generate(() -> random.nextLong() >> random.nextInt(Long.SIZE))
                        .limit(2000));
    }

    private static String printed(ToIntFunction<byte[]> printer) {
        byte[] out = new byte[AT + Ascii.LONGEST];
        return new String(out, AT, printer.applyAsInt(out) - AT, US_ASCII);
    }

    @Test
    void decimalsOfEveryScale() {
        for (long unscaled : numbers().toArray()) {
            for (int digits = 0; digits <= Ascii.LARGEST_SCALE; digits++) {
                int scale = digits;
                assertThat(printed(out -> Ascii.decimal(unscaled, scale, out, AT)))
                        .isEqualTo(BigDecimal.valueOf(unscaled, scale).toPlainString());
            }
        }
    }

    @Test
    void dateTimesOfEveryScale() {
        for (long micros : numbers().toArray()) {
            LocalDateTime time = LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS);
            for (int digits = 0; digits <= 6; digits++) {
                int scale = digits;
                String pattern = "uuuu-MM-dd HH:mm:ss" + (scale == 0 ? "" : "." + "S".repeat(scale));
                assertThat(printed(out -> Ascii.dateTime(micros, scale, out, AT)))
                        .isEqualTo(time.format(DateTimeFormatter.ofPattern(pattern, Locale.ROOT)));
            }
        }
    }

    @Test
    void aTimeCanBeNegativeAndLongerThanADay() {
        long longest = (838 * 3600 + 59 * 60 + 59) * Value.MICROS_PER_SECOND;
        assertThat(printed(out -> Ascii.time(-longest, 0, out, AT))).isEqualTo("-838:59:59");
        assertThat(printed(out -> Ascii.time(-50_999, 3, out, AT))).isEqualTo("-00:00:00.050");
    }
}
