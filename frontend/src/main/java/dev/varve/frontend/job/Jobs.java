package dev.varve.frontend.job;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Peers;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** A frontend's background jobs. Each has a thread of its own, so that a slow one holds back no other. */
public final class Jobs {
    private final Peers peers;
    private final Cluster cluster;
    private final Settings settings;
    private final Clock clock;
    private final Map<String, ScheduledJob> byName = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    public Jobs(Peers peers, Cluster cluster, Settings settings, Clock clock) {
        this.peers = peers;
        this.cluster = cluster;
        this.settings = settings;
        this.clock = clock;
    }

    /** Jobs are added before {@link #start}. */
    public void add(Job job) {
        Job.Schedule schedule = job.schedule();
        ScheduledJob scheduled = new ScheduledJob(job, peers, cluster, clock);
        if (byName.putIfAbsent(schedule.name(), scheduled) != null) {
            throw new IllegalArgumentException("Two jobs are named " + schedule.name());
        }
        schedule.wokenBy().forEach(setting -> settings.onChange(setting, scheduled::wake));
        if (schedule.traits().contains(Job.Trait.NEEDS_NODE)) {
            cluster.onChange(scheduled::wake);
        }
    }

    /** Runs each job at once, and then on its schedule. */
    public void start() {
        byName.values().forEach(ScheduledJob::start);
    }

    /** Interrupts the runs in progress, and waits for them. */
    public void stop() {
        byName.values().forEach(ScheduledJob::stop);
    }

    /** Cuts short every job's wait. */
    public void wakeAll() {
        byName.values().forEach(ScheduledJob::wake);
    }

    public void checkPause(String name, boolean paused) {
        named(name).checkPause(paused);
    }

    /** Holds on this frontend, until it stops. */
    public void setPaused(String name, boolean paused) {
        named(name).setPaused(paused);
    }

    /** Gives a job its turn on the calling thread, in a frontend whose jobs have not been started. Throws what the run does. */
    public void runOnce(String name) {
        named(name).runOnce();
    }

    public JobStatus status(String name) {
        return named(name).status();
    }

    /** By name. */
    public List<JobStatus> statuses() {
        return byName.values().stream().map(ScheduledJob::status).toList();
    }

    private ScheduledJob named(String name) {
        ScheduledJob job = byName.get(name);
        if (job == null) {
            throw ErrorCode.INVALID.error(
                    "Unknown job '" + name + "'; the jobs are " + String.join(", ", byName.keySet()));
        }
        return job;
    }
}
