package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.AccountStatement.Credential;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Limit;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Privilege.Depth;
import dev.varve.optimizer.statement.RoleStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the statements about accounts and their privileges. */
final class AccountParser {
    /** Longer names first, so that CREATE VIEW is not read as CREATE. */
    private static final List<Privilege> PRIVILEGES = Arrays.stream(Privilege.values())
            .sorted(Comparator.comparing(privilege -> -privilege.name().length()))
            .toList();

    /** What the privileges of Doris stand for. */
    private static final Map<String, Set<Privilege>> OF_DORIS = Map.of(
            "SELECT_PRIV",
            Set.of(Privilege.SELECT),
            "LOAD_PRIV",
            Set.of(Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE),
            "ALTER_PRIV",
            Set.of(Privilege.ALTER, Privilege.INDEX),
            "CREATE_PRIV",
            Set.of(Privilege.CREATE, Privilege.CREATE_VIEW),
            "DROP_PRIV",
            Set.of(Privilege.DROP),
            "SHOW_VIEW_PRIV",
            Set.of(Privilege.SHOW_VIEW),
            "GRANT_PRIV",
            Set.of(Privilege.GRANT_OPTION),
            "ADMIN_PRIV",
            EnumSet.allOf(Privilege.class));

    private final Tokens in;

    AccountParser(Tokens in) {
        this.in = in;
    }

    Ddl createUser() {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        List<Credential> accounts = in.list(() -> new Credential(account(), in.at("IDENTIFIED") ? password() : ""));
        List<AccountName> roles = in.accept("DEFAULT", "ROLE") ? new RoleParser(in).names() : List.of();
        Map<Limit, Long> limits = new LimitParser(in).clause();
        return new AccountStatement.CreateUser(withoutOptions("CREATE", accounts), ifNotExists, roles, limits);
    }

    Ddl alterUser() {
        boolean ifExists = in.accept("IF", "EXISTS");
        if (in.peek(1).is("DEFAULT") || in.peek(2).is("DEFAULT")) {
            List<AccountName> account = Stream.ofNullable(accountOrCurrent()).toList();
            in.expect("DEFAULT", "ROLE");
            return new RoleStatement.SetDefaultRoles(new RoleParser(in).selection(), account);
        } else if (in.peek(1).is("SET") || in.peek(2).is("SET")) {
            AccountName account = accountOrCurrent();
            in.expect("SET", "PROPERTIES");
            return properties(account, ifExists, DdlParser.properties(in));
        }
        List<Credential> accounts =
                in.list(() -> new Credential(accountOrCurrent(), in.at("IDENTIFIED") ? password() : null));
        Map<Limit, Long> limits = new LimitParser(in).clause();
        return new AccountStatement.AlterUser(withoutOptions("ALTER", accounts), ifExists, limits, null);
    }

    Ddl setPassword() {
        AccountName account = in.accept("FOR") ? accountOrCurrent() : null;
        in.refuseAny("SET PASSWORD", "TO");
        in.expect("=");
        String password = in.accept("PASSWORD") ? in.parenthesized(in::string) : in.string();
        return new AccountStatement.AlterUser(
                withoutOptions("ALTER", List.of(new Credential(account, password))), false, Map.of(), null);
    }

    Ddl setProperty() {
        AccountName account = in.accept("FOR") ? accountOrCurrent() : null;
        return properties(account, false, in.list(() -> {
            String name = in.string();
            in.expect("=");
            return new TableDefinition.Property(name, in.string());
        }));
    }

    private static Ddl properties(
            @Nullable AccountName account, boolean ifExists, List<TableDefinition.Property> properties) {
        Map<Limit, Long> limits = new EnumMap<>(Limit.class);
        AccountStatement.DialectChoice dialect = null;
        for (TableDefinition.Property property : properties) {
            String value = property.value();
            if (property.name().matches("(?i)(session\\.)?sql_dialect")) {
                dialect = new AccountStatement.DialectChoice(
                        value.isEmpty()
                                ? null
                                : Stream.of(SqlDialect.values())
                                        .filter(each -> each.name().equalsIgnoreCase(value))
                                        .findFirst()
                                        .orElseThrow(() -> VarveException.notSupported("sql_dialect = " + value)));
            } else {
                Limit limit = LimitParser.named(property.name())
                        .orElseThrow(() ->
                                VarveException.notSupported("the property " + property.name() + " of an account"));
                limits.put(limit, value.isEmpty() || value.equals("-1") ? 0 : limit.parse(value));
            }
        }
        return new AccountStatement.AlterUser(List.of(new Credential(account, null)), ifExists, limits, dialect);
    }

    Ddl dropUser() {
        boolean ifExists = in.accept("IF", "EXISTS");
        return new AccountStatement.DropUser(in.list(this::account), ifExists);
    }

    Ddl grant() {
        if (new RoleParser(in).atRoles("TO")) {
            return new RoleParser(in).grant();
        }
        boolean all = all();
        List<AccountStatement.OnColumn> columns = new ArrayList<>();
        Set<Privilege> privileges = all ? EnumSet.noneOf(Privilege.class) : privileges("GRANT", columns);
        AccountStatement.Target target = target();
        privileges.addAll(all ? Privilege.allAt(target.depth()) : Set.of());
        in.expect("TO");
        List<AccountName> accounts = new RoleParser(in).grantees();
        if (in.accept("WITH", "GRANT", "OPTION")) {
            privileges.add(Privilege.GRANT_OPTION);
        }
        return new AccountStatement.Grant(new AccountStatement.Privileges(privileges, columns), target, accounts);
    }

    Ddl revoke() {
        in.refuseAny("REVOKE", "IF");
        if (new RoleParser(in).atRoles("FROM")) {
            return new RoleParser(in).revoke();
        }
        boolean all = all();
        if (all && in.accept(",", "GRANT", "OPTION", "FROM")) {
            return new AccountStatement.RevokeEverything(in.list(this::account));
        }
        List<AccountStatement.OnColumn> columns = new ArrayList<>();
        Set<Privilege> privileges = all ? Set.of() : privileges("REVOKE", columns);
        AccountStatement.Target target = target();
        in.expect("FROM");
        return new AccountStatement.Revoke(
                new AccountStatement.Privileges(all ? Privilege.allAt(target.depth()) : privileges, columns),
                target,
                new RoleParser(in).grantees());
    }

    /** Null for CURRENT_USER. */
    @Nullable
    AccountName accountOrCurrent() {
        if (in.accept("CURRENT_USER") || (in.peek(1).is("(") && in.accept("USER"))) {
            in.accept("(", ")");
            return null;
        }
        return account();
    }

    /** The lexer reads the host, with its at sign, as a user variable. There is one root, whatever its host. */
    AccountName account() {
        String user = in.nameOrString();
        String host = in.peek().type == Lexeme.Type.USER_VARIABLE
                ? in.next().image.toLowerCase(Locale.ROOT)
                : AccountName.ANY_HOST;
        return user.equals(AccountName.ROOT.user()) ? AccountName.ROOT : new AccountName(user, host);
    }

    private String password() {
        in.expect("IDENTIFIED");
        if (in.accept("WITH")) {
            String plugin = in.nameOrString();
            if (!plugin.equalsIgnoreCase("caching_sha2_password")) {
                throw VarveException.notSupported("the authentication plugin " + plugin);
            }
        }
        in.refuseAny("IDENTIFIED", "AS");
        in.expect("BY");
        in.refuseAny("IDENTIFIED BY", "RANDOM", "PASSWORD");
        return in.string();
    }

    private <T> T withoutOptions(String verb, T read) {
        in.refuseAny(
                verb + " USER ...",
                "DEFAULT",
                "REQUIRE",
                "PASSWORD",
                "ACCOUNT",
                "COMMENT",
                "ATTRIBUTE",
                "FAILED_LOGIN_ATTEMPTS",
                "REPLACE",
                "RETAIN",
                "DISCARD",
                "AND");
        return read;
    }

    private boolean all() {
        return in.accept("ALL", "PRIVILEGES") || in.accept("ALL");
    }

    /** Returns those on the whole target, and adds the others to {@code columns}. */
    private Set<Privilege> privileges(String verb, List<AccountStatement.OnColumn> columns) {
        Set<Privilege> whole = EnumSet.noneOf(Privilege.class);
        do {
            Lexeme first = in.peek();
            Set<Privilege> privileges = EnumSet.noneOf(Privilege.class);
            privileges.addAll(OF_DORIS.getOrDefault(first.keyword, Set.of()));
            boolean known = in.accept("USAGE")
                    || (OF_DORIS.containsKey(first.keyword) && in.accept(first.keyword))
                    || PRIVILEGES.stream()
                            .filter(privilege -> in.accept(privilege.name().split("_", -1)))
                            .findFirst()
                            .map(privilege -> {
                                privileges.add(privilege);
                                return true;
                            })
                            .orElse(false);
            if (in.at("(")
                    && !privileges.isEmpty()
                    && privileges.stream().allMatch(privilege -> privilege.appliesAt(Depth.COLUMN))) {
                in.names()
                        .forEach(name -> privileges.forEach(
                                privilege -> columns.add(new AccountStatement.OnColumn(privilege, name))));
                privileges.clear();
            } else if (known && in.at("(")) {
                throw in.unexpected();
            }
            whole.addAll(privileges);
            if (!in.at(",") && !in.at("ON") && !in.atStatementEnd()) {
                in.next();
                throw VarveException.notSupported(verb + " " + in.textFrom(first));
            } else if (!known) {
                throw in.unexpected();
            }
        } while (in.accept(","));
        return whole;
    }

    private AccountStatement.Target target() {
        in.expect("ON");
        if (in.peek(1).isName()) {
            in.refuseAny("privileges on a", "FUNCTION", "PROCEDURE");
        }
        if (in.accept("ALL", "TABLES", "IN", "DATABASE")) {
            return new AccountStatement.Target(Depth.DATABASE, in.name(), null);
        } else if (in.accept("ALL", "TABLES", "IN", "ALL", "DATABASES")) {
            return new AccountStatement.Target(Depth.SERVER, null, null);
        } else if (in.peek(1).isName()) {
            in.refuseAny("privileges ON", "ALL", "DATABASE", "CATALOG", "RESOURCE", "WORKLOAD", "USER");
        }
        in.accept("TABLE");
        if (in.peek(1).is(".") && in.peek(3).is(".")) {
            if (!in.accept("*")) {
                Tokens.requireOwnCatalog(in.name());
            }
            in.expect(".");
        }
        if (in.accept("*", ".", "*")) {
            return new AccountStatement.Target(Depth.SERVER, null, null);
        }
        String database = in.peek(1).is(".") ? in.name() : null;
        in.accept(".");
        if (!in.accept("*")) {
            return new AccountStatement.Target(Depth.TABLE, database, in.name());
        } else if (database != null && database.contains("%")) {
            throw VarveException.notSupported("wildcards in the database of a grant");
        }
        return new AccountStatement.Target(
                Depth.DATABASE, database == null ? null : database.replace("\\_", "_"), null);
    }
}
