package dev.varve.it.bench;

/** The engines that {@code -Dpeers} chooses from. */
enum Peer {
    DUCKDB,
    CLICKHOUSE,
    MYSQL
}
