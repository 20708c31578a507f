package dev.varve.optimizer.parse;

import dev.varve.optimizer.statement.Query;
import org.apache.calcite.sql.SqlNode;

/** A query's tree, and the text that it was read from. {@code stored} says that its rows go into a table. */
public record ParsedQuery(SqlNode tree, String text, boolean stored) implements Query {}
