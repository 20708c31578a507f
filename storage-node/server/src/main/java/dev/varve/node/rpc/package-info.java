/**
 * Storage nodes as processes, over Arrow Flight: a query's batches are a Flight stream, and every other call is an action.
 *
 * <p>A call is delivered and answered, or fails with {@code NODE_LOST}. The frontend alone decides who is a member; when
 * it gives a node up, every process closes its connection to that node, which fails the calls that wait on it. So no wait
 * outlives a node that has died or hung. Messages are never stored, and all processes must run the same version.
 */
package dev.varve.node.rpc;
