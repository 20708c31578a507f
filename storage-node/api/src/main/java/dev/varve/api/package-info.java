/** What the frontend, the optimizer and storage nodes share. Everything here is a value or an interface, with no I/O. */
package dev.varve.api;
