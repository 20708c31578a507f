package dev.varve.frontend.catalog.account;

/**
 * How an account holds a role.
 *
 * @param byDefault whether it is active without SET ROLE, and for the account's views and jobs
 * @param withAdmin whether the account may pass it on
 */
public record HeldRole(boolean byDefault, boolean withAdmin) {}
