/** The bridge to Spark Connect's client. Neither is on the server's class path; {@code --spark} loads them. */
package dev.varve.spark;
