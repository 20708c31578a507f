package dev.varve.it.bench;

/** What a {@link Race} times. */
interface Contestant {
    String name();

    Timed query(String query) throws Exception;
}
