package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.RoleStatement;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.Set;

/** Reads the statements about roles, in the spellings of MySQL, Doris and StarRocks. */
final class RoleParser {
    private final Tokens in;

    RoleParser(Tokens in) {
        this.in = in;
    }

    Ddl create() {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        List<AccountName> roles = names();
        in.refuseAny("CREATE ROLE ...", "COMMENT");
        return new RoleStatement.CreateRole(roles, ifNotExists, new LimitParser(in).clause());
    }

    Ddl alter() {
        boolean ifExists = in.accept("IF", "EXISTS");
        List<AccountName> roles = names();
        if (!in.at("WITH")) {
            throw VarveException.notSupported("ALTER ROLE other than WITH some limits");
        }
        return new AccountStatement.AlterUser(
                roles.stream()
                        .map(role -> new AccountStatement.Credential(role, null))
                        .toList(),
                ifExists,
                new LimitParser(in).clause(),
                null);
    }

    Ddl drop() {
        boolean ifExists = in.accept("IF", "EXISTS");
        return new RoleStatement.DropRole(names(), ifExists);
    }

    /** After GRANT or REVOKE, whether it names roles: its accounts come before any ON. */
    boolean atRoles(String preposition) {
        Lexeme token = in.peek();
        while (token.type != Lexeme.Type.END && !token.is(";") && !token.is("ON") && !token.is(preposition)) {
            token = in.after(token);
        }
        return token.is(preposition) && !in.at("ALL");
    }

    Ddl grant() {
        List<AccountName> roles = names();
        in.expect("TO");
        return new RoleStatement.GrantRoles(roles, grantees(), in.accept("WITH", "ADMIN", "OPTION"));
    }

    Ddl revoke() {
        List<AccountName> roles = names();
        in.expect("FROM");
        return new RoleStatement.RevokeRoles(roles, grantees());
    }

    /** After SET DEFAULT ROLE. */
    Ddl setDefault() {
        RoleStatement.Selection roles = selection();
        in.expect("TO");
        return new RoleStatement.SetDefaultRoles(
                roles,
                in.at("CURRENT_USER") && new AccountParser(in).accountOrCurrent() == null ? List.of() : grantees());
    }

    /** After SET ROLE. */
    Statement set() {
        return new SessionStatement.SetRole(in.accept("DEFAULT") ? new RoleStatement.Defaults() : selection());
    }

    RoleStatement.Selection selection() {
        if (in.accept("ALL")) {
            return new RoleStatement.AllBut(in.accept("EXCEPT") ? Set.copyOf(names()) : Set.of());
        }
        return new RoleStatement.Only(in.accept("NONE") ? Set.of() : Set.copyOf(names()));
    }

    /** Doris and StarRocks say of which kind they are. */
    List<AccountName> grantees() {
        if (in.peek(1).isName() || in.peek(1).type == Lexeme.Type.STRING) {
            in.acceptAny("USER", "ROLE");
        }
        return names();
    }

    List<AccountName> names() {
        return in.list(new AccountParser(in)::account);
    }
}
