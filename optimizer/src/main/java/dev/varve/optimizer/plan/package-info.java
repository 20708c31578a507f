/** Statistics, rewrite rules, the plan cache and EXPLAIN. */
package dev.varve.optimizer.plan;
