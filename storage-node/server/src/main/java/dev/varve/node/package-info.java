/** A storage node: it runs fragments, takes part in loads and keeps the files of the store. */
package dev.varve.node;
