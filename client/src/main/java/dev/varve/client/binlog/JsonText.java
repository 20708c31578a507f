package dev.varve.client.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Base64;

/** MySQL's binary JSON as text with the values that a SELECT gives, where the library's differ. */
final class JsonText extends JsonStringFormatter {
    private static final int BASE64_LINE = 76;

    /** An empty value is JSON's null. */
    static String of(byte[] binary) throws IOException {
        if (binary.length == 0) {
            return "null";
        }
        JsonText text = new JsonText();
        new JsonBinary(binary).parse(text);
        return text.getString();
    }

    /** A whole double stays a double. */
    @Override
    public void value(double value) {
        BigDecimal digits = BigDecimal.valueOf(value);
        super.value(digits.scale() > 0 ? digits : digits.setScale(1));
    }

    @Override
    public void valueDatetime(int year, int month, int day, int hour, int minute, int second, int micros) {
        value(Cells.date(year, month, day) + " " + Cells.clock(hour, minute, second) + Cells.fraction(micros, 6));
    }

    @Override
    public void valueTime(boolean negative, int hour, int minute, int second, int micros) {
        value((negative ? "-" : "") + Cells.clock(hour, minute, second) + Cells.fraction(micros, 6));
    }

    @Override
    public void valueOpaque(ColumnType type, byte[] bytes) {
        value(
                type == ColumnType.VAR_STRING
                        ? new String(bytes, UTF_8)
                        : "base64:type" + type.getCode() + ":"
                                + Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'})
                                        .encodeToString(bytes));
    }
}
