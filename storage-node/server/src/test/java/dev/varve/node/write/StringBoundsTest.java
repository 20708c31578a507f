package dev.varve.node.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.table.ColumnStats;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StringBoundsTest {
    @ParameterizedTest
    @ValueSource(ints = {'a', 0x7F, 0xD7FF, 0xFFFF, Character.MAX_CODE_POINT})
    void boundsEncloseALongTextAndShowThatTheyWereCut(int codePoint) {
        Value text = Value.of(Character.toString(codePoint).repeat(70) + "tail");
        List<Value> ordered = List.of(StringBounds.atMost(text), text, StringBounds.atLeast(text));
        assertThat(ordered)
                .isSorted()
                .doesNotHaveDuplicates()
                .map(ValueText::of)
                .allSatisfy(bound -> {
                    assertThat(bound.codePoints().count()).isGreaterThanOrEqualTo(ColumnStats.CUT_LENGTH);
                    assertThat(UTF_8.newEncoder().canEncode(bound)).isTrue();
                });
    }

    @Test
    void bytesThatCannotBeRoundedUpStayWhole() {
        byte[] bytes = new byte[100];
        Arrays.fill(bytes, (byte) 0xFF);
        Value value = new Value.Bytes(ByteString.wrap(bytes));
        assertThat(StringBounds.atLeast(value)).isEqualTo(value);
        assertThat(StringBounds.atMost(value))
                .isEqualTo(new Value.Bytes(ByteString.wrap(Arrays.copyOf(bytes, ColumnStats.CUT_LENGTH))));
    }
}
