package dev.varve.client.importing;

/** What {@code varve import --follow} was asked to do. {@code database} is the one in Varve. */
record FollowOptions(SourceUrl url, String database, Choices choices, boolean skipsRefused, int chunkRows) {}
