package dev.varve.it.bench;

/** The parts of the benchmark that {@code -Dsections} chooses from, in the order in which they run. */
enum Section {
    UNCACHED,
    REFRESH,
    CHANGES,
    TPCH,
    WIDE,
    CROWDED,
    OVERHEAD,
    FETCH,
    GROWTH,
    CLIENTS,
    FAIRNESS,
    RUNAWAY;

    void measure(Lab lab, Report report) throws Exception {
        switch (this) {
            case UNCACHED -> UncachedSection.measure(lab, report);
            case REFRESH -> RefreshSection.measure(lab, report);
            case CHANGES -> ChangesSection.measure(lab, report);
            case TPCH -> TpchSection.measure(lab, report);
            case WIDE -> WideSection.measure(lab, report);
            case CROWDED -> CrowdedSection.measure(lab, report);
            case OVERHEAD -> OverheadSection.measure(lab, report);
            case FETCH -> FetchSection.measure(lab, report);
            case GROWTH -> GrowthSection.measure(lab, report);
            case CLIENTS -> ClientsSection.measure(lab, report);
            case FAIRNESS -> FairnessSection.measure(lab, report);
            case RUNAWAY -> RunawaySection.measure(lab, report);
        }
    }
}
