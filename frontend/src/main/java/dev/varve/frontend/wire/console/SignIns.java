package dev.varve.frontend.wire.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.history.AuditEntry;
import dev.varve.frontend.base.history.AuditLog;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.Passwords;
import dev.varve.frontend.catalog.account.StoredPassword;
import dev.varve.optimizer.snapshot.AccountName;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * Who is signed in to the console. A token stands for the password that was proved: it holds only while the same login, from
 * the address of the request, leads to the same account with the same password. Tokens are kept in memory alone.
 */
public final class SignIns {
    private static final Duration LONGEST_IDLE = Duration.ofHours(12);
    private static final int MOST = 10_000;
    private static final int MOST_FOR_AN_ACCOUNT = 100;

    public record SignIn(String token, String user, Proof proof) {}

    public record Proof(AccountName account, StoredPassword password) {}

    private final Passwords passwords;
    private final Catalog catalog;
    private final AuditLog audit;

    private final Cache<String, SignIn> byToken;

    public SignIns(Passwords passwords, Catalog catalog, AuditLog audit, Clock clock) {
        this.passwords = passwords;
        this.catalog = catalog;
        this.audit = audit;

        this.byToken = Caffeine.newBuilder()
                .maximumSize(MOST)
                .expireAfterAccess(LONGEST_IDLE)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .build();
    }

    public Optional<SignIn> begin(String user, String password, String address) {
        // A password that changes meanwhile leaves a token that is already void.
        Passwords.Check check = passwords.check(user, address);
        Optional<SignIn> signIn = check.accepts(password.getBytes(UTF_8))
                ? check.account()
                        .map(account ->
                                new SignIn(UUID.randomUUID().toString(), user, new Proof(account, check.stored())))
                : Optional.empty();
        audit.signIn(user, address, AuditEntry.Via.CONSOLE, 0, signIn.isPresent() ? null : ErrorCode.ACCESS_DENIED);
        signIn.ifPresent(this::keep);
        return signIn;
    }

    /** An account that keeps signing in pushes out its own idlest sign-ins, and not those of others. */
    private synchronized void keep(SignIn made) {
        byToken.put(made.token(), made);
        byToken.invalidateAll(byToken.policy().expireAfterAccess().orElseThrow().youngest(entries -> entries.filter(
                        entry -> entry.getValue()
                                .proof()
                                .account()
                                .equals(made.proof().account()))
                .skip(MOST_FOR_AN_ACCOUNT)
                .map(Map.Entry::getKey)
                .toList()));
    }

    public Optional<SignIn> find(String token, String address) {
        return Optional.ofNullable(byToken.asMap()
                .computeIfPresent(
                        token,
                        (key, signIn) ->
                                proofOf(signIn.user(), address).equals(Optional.of(signIn.proof())) ? signIn : null));
    }

    public void end(SignIn signIn) {
        byToken.invalidate(signIn.token());
    }

    private Optional<Proof> proofOf(String user, String address) {
        return catalog.refreshed()
                .accounts()
                .forLogin(user, address)
                .map(account -> new Proof(account.name(), passwords.of(account)));
    }
}
