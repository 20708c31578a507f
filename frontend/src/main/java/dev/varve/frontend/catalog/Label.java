package dev.varve.frontend.catalog;

/** A name that a user gave to a load. It is unique within its database. */
public record Label(long databaseId, String name) {}
