package dev.varve.frontend.statement.scheduled;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.userjob.Timetable;
import dev.varve.optimizer.statement.Command;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A timetable as a statement has it. Its parts are the texts of expressions; without {@code every}, {@code starts} is the time of the only run. */
record WrittenSchedule(
        @Nullable Every every,
        @Nullable String starts,
        @Nullable String ends) {
    record Every(String amount, Timetable.Unit unit) {
        static Every read(Command.Words in) {
            String amount = in.expressionText();
            String word = in.word();
            if (word.endsWith("MICROSECOND")) {
                throw VarveException.notSupported("a schedule in " + word);
            }
            return new Every(
                    amount,
                    Stream.of(Timetable.Unit.values())
                            .filter(unit -> word.equals(unit.name()) || word.equals(unit.name() + "S"))
                            .findFirst()
                            .orElseThrow(() -> ErrorCode.SYNTAX.error(
                                    "You have an error in your SQL syntax: " + word + " is no unit of time")));
        }
    }

    /** What follows ON SCHEDULE. */
    static WrittenSchedule read(Command.Words in) {
        if (in.accept("AT")) {
            return new WrittenSchedule(null, in.expressionText(), null);
        }
        in.expect("EVERY");
        return new WrittenSchedule(
                Every.read(in),
                in.accept("STARTS") ? in.expressionText() : null,
                in.accept("ENDS") ? in.expressionText() : null);
    }
}
