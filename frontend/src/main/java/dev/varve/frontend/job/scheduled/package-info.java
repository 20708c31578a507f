/** The worker of scheduled SQL. */
package dev.varve.frontend.job.scheduled;
