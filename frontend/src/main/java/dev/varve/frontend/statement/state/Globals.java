package dev.varve.frontend.statement.state;

import static java.util.Objects.requireNonNull;

import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;

/** The global variables, which new connections start from. The time zone and the dialect are stored, since retention and answers depend on them. The others last until the server stops. */
public final class Globals {
    /** Settings that MySQL has as global variables. */
    private static final List<Setting> AS_VARIABLES = List.of(Setting.MAX_CONNECTIONS, Setting.MAX_PREPARED);

    private final Catalog catalog;
    private final Settings settings;
    private final AtomicReference<Variables> globals = new AtomicReference<>(Variables.DEFAULTS);

    public Globals(Catalog catalog, Settings settings) {
        this.catalog = catalog;
        this.settings = settings;
        for (Setting setting : AS_VARIABLES) {
            settings.onChange(
                    setting,
                    () -> globals.updateAndGet(
                            variables -> variables.with(setting.key(), Value.of(settings.get(setting)))));
        }
    }

    public Variables current() {
        return requireNonNull(globals.get())
                .with(SystemVariable.TIME_ZONE, Value.of(catalog.current().timeZone()))
                .with(SystemVariable.DIALECT, valueOf(catalog.current().dialect()));
    }

    /** Those with which a connection of an account starts. */
    public Variables startOf(AccountName name) {
        return catalog.current()
                .accounts()
                .find(name)
                .map(Account::dialect)
                .map(dialect -> current().with(SystemVariable.DIALECT, valueOf(dialect)))
                .orElseGet(this::current);
    }

    /** Whether the catalog holds it, and so every frontend has it already. */
    public static boolean isStored(String name) {
        return name.equals(SystemVariable.TIME_ZONE) || name.equals(SystemVariable.DIALECT);
    }

    public void set(String name, Value value) {
        if (name.equals(SystemVariable.TIME_ZONE)) {
            catalog.change(editor -> editor.setTimeZone(ValueText.of(value)));
        } else if (name.equals(SystemVariable.DIALECT)) {
            catalog.change(editor ->
                    editor.setDialect(SqlDialect.valueOf(ValueText.of(value).toUpperCase(Locale.ROOT))));
        } else {
            AS_VARIABLES.stream()
                    .filter(setting -> setting.key().equals(name))
                    .findFirst()
                    .ifPresentOrElse(
                            setting -> settings.set(setting, value.asDecimal().intValue()),
                            () -> globals.updateAndGet(variables -> variables.with(name, value)));
        }
    }

    /** For the statements of a job. */
    public SessionState stateOf(UserJob.Owner owner) {
        return SessionState.initial(
                0,
                owner.account(),
                owner.account().host(),
                current()
                        .with(
                                SystemVariable.TIME_ZONE,
                                SystemVariable.named(SystemVariable.TIME_ZONE)
                                        .accept(Value.of(owner.timeZone()), warning -> {}))
                        .with(SystemVariable.DIALECT, valueOf(owner.dialect())));
    }

    /** For the server's own statements. */
    public SessionState internalState() {
        return SessionState.initial(
                0,
                AccountName.ROOT,
                "localhost",
                current()
                        .with(SystemVariable.LOG_OFF, Value.of(1))
                        .with(SystemVariable.DIALECT, valueOf(SqlDialect.MYSQL)));
    }

    private static Value valueOf(SqlDialect dialect) {
        return Value.of(dialect.name().toLowerCase(Locale.ROOT));
    }
}
