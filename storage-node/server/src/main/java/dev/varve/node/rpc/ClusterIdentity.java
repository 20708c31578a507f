package dev.varve.node.rpc;

/** What a node must have in common with its frontend: the version of Varve, and the store. */
public record ClusterIdentity(String version, String storeId) {}
