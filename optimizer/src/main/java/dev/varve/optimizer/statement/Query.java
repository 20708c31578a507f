package dev.varve.optimizer.statement;

/** A parsed query. Only the planner can see inside it. */
public interface Query {}
