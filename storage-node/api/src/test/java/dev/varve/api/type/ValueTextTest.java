package dev.varve.api.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.api.VarveException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ValueTextTest {
    @Test
    void printsAsManyDigitsOfASecondAsTheTypeHas() {
        Value beforeTheEpoch = new Value.DateTime(-500_000);
        DataType bare = DataType.LOOSE_DATETIME;
        assertThat(ValueText.of(beforeTheEpoch, DataType.datetime(3))).isEqualTo("1969-12-31 23:59:59.500");
        assertThat(ValueText.of(beforeTheEpoch, bare)).isEqualTo("1969-12-31 23:59:59.500000");
        assertThat(ValueText.of(new Value.DateTime(0), bare)).isEqualTo("1970-01-01 00:00:00");
        assertThat(ValueText.of(new Value.Time(-500_000), DataType.of(TypeKind.TIME, 0, 1)))
                .isEqualTo("-00:00:00.5");
    }

    @Test
    void everyDoubleReadsBackAsItself() {
        new Random(1)
                .longs(2000)
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .forEach(number -> assertThat(Double.parseDouble(ValueText.of(new Value.Real(number))))
                        .isEqualTo(number));
    }

    @Test
    void infinityIsOutOfRange() {
        assertThatThrownBy(() -> ValueText.of(new Value.Real(Double.POSITIVE_INFINITY)))
                .isInstanceOf(VarveException.class)
                .hasMessageContaining("out of range");
    }

    @Test
    void textOrdersAsUtf8AndAfterNull() {
        assertThat(List.of(Value.NULL, Value.of(""), Value.of("Z"), Value.of("a"), Value.of("～"), Value.of("😀")))
                .isSorted();
    }
}
