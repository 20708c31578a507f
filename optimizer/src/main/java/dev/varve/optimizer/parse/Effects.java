package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes the calls of SLEEP and of the lock functions out of one statement, since the engine must not make them. That is exact only where
 * each is made once whatever the others give, so anything else is refused.
 */
final class Effects {
    private static final Set<String> ROWS = Keywords.words("FROM TABLE WHERE HAVING LIMIT UNION INTERSECT EXCEPT");
    private static final Set<String> CHOICES = Keywords.words("IF CASE COALESCE IFNULL ELT AND OR");

    private final List<Statement.Effect> effects = new ArrayList<>();
    private Optional<Lexeme> last = Optional.empty();

    /** What stands for a call that began at a token. */
    Syntax taken(Syntax parsed, Lexeme first) {
        if (!(parsed instanceof Syntax.Call call)) {
            return parsed;
        }
        Optional<Statement.Effect.Kind> kind = Stream.of(Statement.Effect.Kind.values())
                .filter(each -> each.name().equals(call.name()))
                .findFirst();
        if (kind.isEmpty()) {
            return call;
        } else if (call.arguments().size() != kind.get().arguments) {
            throw ErrorCode.WRONG_ARGUMENT_COUNT.error(
                    "Incorrect parameter count in the call to native function '" + call.name() + "'");
        }
        effects.add(new Statement.Effect(
                kind.get(),
                call.arguments().stream()
                        .<Expression>map(argument -> new ParsedExpression(argument, false))
                        .toList(),
                "\0" + effects.size()));
        last = last.filter(earlier -> earlier.start > first.start).or(() -> Optional.of(first));
        return new Syntax.UserVariable(effects.get(effects.size() - 1).variable());
    }

    /** The statement that began at a token, and has just been read. */
    Statement around(Statement statement, Lexeme first, Tokens in) {
        if (effects.isEmpty()) {
            return statement;
        }
        int lastCall = last.orElseThrow().start;
        boolean once = first.is("SELECT") || first.is("DO") || first.is("SET");
        for (Lexeme token = first; once && token.start < in.peek().start; token = in.after(token)) {
            Lexeme next = in.after(token);
            boolean leadsWithCall = (next.is("(") || next.is("WHEN"))
                    && in.after(next).start == lastCall
                    && !token.is("AND")
                    && !token.is("OR");
            once = (!ROWS.contains(token.keyword) || next.is("DUAL"))
                    && (token.start > lastCall
                            || leadsWithCall
                            || !(CHOICES.contains(token.keyword) || token.is("&&") || token.is("||")));
        }
        if (!once) {
            throw refused();
        }
        return new Statement.Acting(List.copyOf(effects), statement);
    }

    void refuseAny() {
        if (!effects.isEmpty()) {
            throw refused();
        }
    }

    private VarveException refused() {
        return VarveException.notSupported(
                effects.get(0).kind() + ", other than in a SELECT, DO or SET without tables, and outside a choice");
    }
}
