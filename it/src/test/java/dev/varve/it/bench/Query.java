package dev.varve.it.bench;

/** The label names a query in tables and charts. */
record Query(String label, String sql) {}
