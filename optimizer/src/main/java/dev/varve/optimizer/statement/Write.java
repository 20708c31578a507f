package dev.varve.optimizer.statement;

/** Statements that change a table's rows. */
public sealed interface Write extends Statement permits Insert, Change, LoadData {}
