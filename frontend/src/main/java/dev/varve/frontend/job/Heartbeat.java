package dev.varve.frontend.job;

import dev.varve.frontend.catalog.Peers;
import java.time.Duration;

/**
 * Shows the other frontends that this one lives.
 *
 * @param onTakeover is run when this frontend has gained the lease, or holds it and another frontend has gone
 */
public record Heartbeat(Peers peers, Runnable afterEach, Runnable onTakeover) implements Job {
    @Override
    public Schedule schedule() {
        return Schedule.every(Duration.ofSeconds(1), "heartbeat", Trait.VITAL);
    }

    @Override
    public void run(Problems problems) {
        boolean led = peers.leads();
        int before = peers.members().size();
        peers.heartbeat();
        if (peers.leads() && (!led || peers.members().size() < before)) {
            onTakeover.run();
        }
        afterEach.run();
    }
}
