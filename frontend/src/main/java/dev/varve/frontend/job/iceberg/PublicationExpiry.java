package dev.varve.frontend.job.iceberg;

import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.job.Job;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Withdraws the Iceberg snapshots whose time is up, so that the files which only they hold can be deleted. */
public record PublicationExpiry(Catalog catalog, Settings settings, PortableCopies copies) implements Job {
    @Override
    public Schedule schedule() {
        return new Schedule(
                "publishing",
                () -> Duration.ofSeconds(settings.get(Setting.PASS_INTERVAL_SECONDS)),
                Set.of(Trait.LEASED),
                List.of(Setting.PASS_INTERVAL_SECONDS));
    }

    @Override
    public void run(Problems problems) {
        copies.expire();
        catalog.change(editor -> {
            catalog.checkLease();
            editor.state().ledger().publications().values().stream()
                    .filter(publication -> !publication.expires().isAfter(editor.now()))
                    .forEach(editor.ledger()::withdraw);
        });
    }

    @Override
    public void standBy() {
        copies.expire();
    }
}
