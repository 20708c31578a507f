package dev.varve.frontend.catalog.account;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Limit;
import java.util.Map;
import java.util.OptionalLong;
import org.pcollections.HashTreePMap;

/** The limits that hold for an account. */
public record Allowance(AccountName account, Map<Limit, Long> limits) {
    public OptionalLong of(Limit limit) {
        Long value = limits.get(limit);
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    public Allowance without(Limit limit) {
        return has(limit) ? new Allowance(account, HashTreePMap.from(limits).minus(limit)) : this;
    }

    public boolean has(Limit limit) {
        return limits.containsKey(limit);
    }

    public boolean allows(Limit limit, long amount) {
        return amount <= limits.getOrDefault(limit, Long.MAX_VALUE);
    }

    /** MySQL's error for a limit that is set. */
    public VarveException exceeded(Limit limit) {
        return ErrorCode.ACCOUNT_LIMIT_REACHED.error(describeExcess(limit));
    }

    public String describeExcess(Limit limit) {
        return "User '" + account.user() + "' has exceeded the '" + limit.key() + "' resource (current value: "
                + limit.print(of(limit).orElseThrow()) + ")";
    }
}
