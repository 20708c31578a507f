package dev.varve.it.bench;

/** A database under measurement, with one connection to it. */
interface Engine extends Contestant {
    /** Makes a dataset the current database, loading it if it is not kept. Its tables then hold just the generated rows. */
    void use(Dataset data) throws Exception;

    void run(String statement) throws Exception;
}
