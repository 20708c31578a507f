/** Plans as DuckDB SQL. Names are generated, and values are printed only by {@code SqlText}. */
package dev.varve.optimizer.render;
