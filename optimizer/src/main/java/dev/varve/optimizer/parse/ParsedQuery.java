package dev.varve.optimizer.parse;

import dev.varve.optimizer.statement.Query;
import org.apache.calcite.sql.SqlNode;

/** A query's tree, and the text that it was read from. */
public record ParsedQuery(SqlNode tree, String text) implements Query {}
