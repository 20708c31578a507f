package dev.varve.frontend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.protocol.ClientSession;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A session, with results as lines of cells joined by spaces. */
public record Client(ClientSession session) {
    public void run(String sql) {
        session.execute(sql, true).forEachRemaining(result -> {
            if (result instanceof ClientSession.Rows rows) {
                drain(rows);
            }
        });
    }

    public ClientSession.Rows open(String query) {
        return (ClientSession.Rows) session.execute(query, false).next();
    }

    public List<String> rows(String query) {
        return drain(open(query));
    }

    /** Returns the error's message. */
    public String assertFails(int number, String sql) {
        VarveException error = assertThrows(VarveException.class, () -> run(sql), sql);
        assertThat(error.code().number()).as(error.getMessage()).isEqualTo(number);
        return error.getMessage();
    }

    public static List<String> drain(ClientSession.Rows rows) {
        try (rows) {
            List<String> lines = new ArrayList<>();
            for (List<Value> row = rows.next(); row != null; row = rows.next()) {
                lines.add(row.stream().map(ValueText::of).collect(Collectors.joining(" ")));
            }
            return lines;
        }
    }
}
