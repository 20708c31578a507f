package dev.varve.frontend.wire.console;

/**
 * SQL that the page sends.
 *
 * @param id the page's name for this run, by which it can cancel it
 * @param database the one to start in, or empty
 */
public record Script(String id, String sql, String database, Purpose purpose) {
    public enum Purpose {
        /** What a user typed. */
        EDITOR(10_000),
        /** A single statement, so that whatever follows an EXPLAIN, or the statement of a connector or an upload, is never run. */
        PLAN(10_000),
        /** What a button of a page runs. */
        ACTION(10_000),
        /** What the page asks in order to draw itself. It stays out of the query history. */
        PAGE(200_000);

        final int mostRows;

        Purpose(int mostRows) {
            this.mostRows = mostRows;
        }
    }
}
