package dev.varve.api.load;

import java.util.List;

/**
 * What one sink instance did. Every receiver answers every instance's close, so reports repeat receivers.
 *
 * @param rowsAccepted rows taken from the source
 * @param rowsRouted rows in batches that a receiver acknowledged
 */
public record SinkReport(long rowsAccepted, long rowsRouted, List<ReceiverReport> receivers) {}
