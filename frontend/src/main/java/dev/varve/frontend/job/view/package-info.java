/** The work that fills the stores of materialized views. */
package dev.varve.frontend.job.view;
