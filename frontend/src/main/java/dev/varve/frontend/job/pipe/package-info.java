/** The worker of pipes, which load each new file at a path once. */
package dev.varve.frontend.job.pipe;
