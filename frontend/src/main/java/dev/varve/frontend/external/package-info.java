/** Files outside the store: the folders and buckets that the operator lists, read as tables and written from queries. */
package dev.varve.frontend.external;
