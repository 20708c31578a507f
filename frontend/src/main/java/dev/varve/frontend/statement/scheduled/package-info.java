/** The statements of scheduled SQL: MySQL's events, Doris' jobs and StarRocks' tasks. */
package dev.varve.frontend.statement.scheduled;
