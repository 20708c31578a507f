package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.CatalogTable.Type.BIGINT;
import static dev.varve.frontend.catalog.sql.CatalogTable.Type.BLOB;
import static dev.varve.frontend.catalog.sql.CatalogTable.Type.BOOLEAN;
import static dev.varve.frontend.catalog.sql.CatalogTable.Type.ID;
import static dev.varve.frontend.catalog.sql.CatalogTable.Type.INT;
import static dev.varve.frontend.catalog.sql.CatalogTable.Type.TEXT;
import static dev.varve.frontend.catalog.sql.CatalogTable.Type.WORD;
import static dev.varve.frontend.catalog.sql.CatalogTable.table;

import java.util.List;

/** The catalog's tables, by the format that brought them. A step that was released never changes: a new format is one more step. */
final class CatalogFormats {
    static final CatalogTable HEAD = table("head")
            .column("format_version", INT)
            .column("last_commit", BIGINT)
            .column("next_id", BIGINT)
            .column("time_zone", TEXT)
            .column("store_id", TEXT);

    static final List<Migration> STEPS = List.of(
            Migration.ofSchema(
                    1,
                    table("dbs").column("id", ID).column("name", TEXT).key("id"),
                    table("tbls")
                            .column("id", ID)
                            .column("db_id", BIGINT)
                            .column("name", TEXT)
                            .column("created_at", BIGINT)
                            .column("definition", TEXT)
                            .optional("drop_order", BIGINT)
                            .optional("dropped_at", BIGINT)
                            .key("id"),
                    table("parts")
                            .column("id", ID)
                            .column("table_id", BIGINT)
                            .column("name", TEXT)
                            .column("bounds", TEXT)
                            .column("made_by_load", BOOLEAN)
                            .column("version", BIGINT)
                            .column("updated_at", BIGINT)
                            .optional("drop_order", BIGINT)
                            .optional("dropped_at", BIGINT)
                            .key("id"),
                    table("rowsets")
                            .column("partition_id", BIGINT)
                            .column("place", INT)
                            .column("id", TEXT)
                            .column("commit_number", BIGINT)
                            .column("schema_version", INT)
                            .column("row_count", BIGINT)
                            .column("bytes", BIGINT)
                            .optional("path", TEXT)
                            .optional("checksum", BIGINT)
                            .column("column_stats", TEXT)
                            .optional("inline_rows", BLOB)
                            .index("rowsets_in_order", "partition_id", "place"),
                    table("views")
                            .column("db_id", BIGINT)
                            .column("name", WORD)
                            .column("created_at", BIGINT)
                            .column("definition", TEXT)
                            .key("db_id", "name"),
                    table("accounts")
                            .column("name", WORD)
                            .column("host", WORD)
                            .column("password_hash", TEXT)
                            .column("grants", TEXT)
                            .key("name", "host"),
                    table("labels")
                            .column("db_id", BIGINT)
                            .column("name", WORD)
                            .column("transaction_id", BIGINT)
                            .column("committed_at", BIGINT)
                            .key("db_id", "name"),
                    table("prepared_loads")
                            .column("transaction_id", BIGINT)
                            .column("db_id", BIGINT)
                            .column("label", TEXT)
                            .column("table_id", BIGINT)
                            .column("expires_at", BIGINT)
                            .key("transaction_id"),
                    table("receipts")
                            .column("client", WORD)
                            .column("sequence", BIGINT)
                            .column("affected_rows", BIGINT)
                            .column("matched_rows", BIGINT)
                            .column("written_at", BIGINT)
                            .key("client")
                            .inKeyOrder()),
            // Some catalogs of format 1 have these already.
            Migration.ofSchema(
                    2,
                    table("insert_ids")
                            .column("client", WORD)
                            .column("sequence", BIGINT)
                            .column("insert_id", BIGINT)
                            .column("remembered", BOOLEAN)
                            .key("client")
                            .inKeyOrder(),
                    table("publications")
                            .column("id", ID)
                            .column("table_id", BIGINT)
                            .column("commit_number", BIGINT)
                            .column("expires_at", BIGINT)
                            .key("id"),
                    table("partition_events")
                            .column("number", ID)
                            .column("happened_at", BIGINT)
                            .column("table_id", BIGINT)
                            .column("db_name", TEXT)
                            .column("table_name", TEXT)
                            .optional("partition_name", TEXT)
                            .column("bounds", TEXT)
                            .column("action", TEXT)
                            .column("cause", TEXT)
                            .optional("account", TEXT)
                            .column("row_count", BIGINT)
                            .column("bytes", BIGINT)
                            .key("number")),
            Migration.ofSchema(
                    3,
                    table("db_collations").column("id", ID).column("name", TEXT).key("id")),
            new Migration(
                    4,
                    List.of(
                            table("dead_rows")
                                    .column("partition_id", BIGINT)
                                    .column("rowset_id", WORD)
                                    .column("commit_number", BIGINT)
                                    .column("merged", BOOLEAN)
                                    .column("positions", BLOB)
                                    .index("dead_rows_of_rowset", "partition_id", "rowset_id")
                                    .index("dead_rows_by_commit", "partition_id", "commit_number"),
                            table("global_variables")
                                    .column("name", WORD)
                                    .column("setting", TEXT)
                                    .key("name"),
                            table("dropped_dbs")
                                    .column("id", ID)
                                    .column("drop_order", BIGINT)
                                    .column("dropped_at", BIGINT)
                                    .key("id"),
                            table("versions")
                                    .column("table_id", BIGINT)
                                    .column("number", BIGINT)
                                    .column("made_at", BIGINT)
                                    .column("role", WORD)
                                    .column("change_name", TEXT)
                                    .optional("account", TEXT)
                                    .column("rows_added", BIGINT)
                                    .column("rows_removed", BIGINT)
                                    .column("bytes", BIGINT)
                                    .optional("undo_json", BLOB)
                                    .key("table_id", "number")
                                    .inKeyOrder(),
                            table("undo_pieces")
                                    .column("table_id", BIGINT)
                                    .column("number", BIGINT)
                                    .column("place", INT)
                                    .column("piece", BLOB)
                                    .key("table_id", "number", "place"),
                            table("version_files")
                                    .column("table_id", BIGINT)
                                    .column("number", BIGINT)
                                    .column("path", WORD)
                                    .key("table_id", "number", "path")
                                    .index("version_files_by_path", "path")
                                    .inKeyOrder()),
                    List.of(SqlVersionLog.START)),
            new Migration(
                    5,
                    List.of(
                            table("user_jobs")
                                    .column("id", ID)
                                    .column("db_id", BIGINT)
                                    .column("name", TEXT)
                                    .column("job", TEXT)
                                    .key("id"),
                            table("job_notes")
                                    .column("job_id", BIGINT)
                                    .column("number", BIGINT)
                                    .column("note", TEXT)
                                    .key("job_id", "number")),
                    List.of(GrantCodec.GIVE_OUTSIDE_ACCESS)),
            // An earlier release would take a grant on a column for one on its table, and ignore limits.
            Migration.ofSchema(6));

    /** The newest format that this build reads, and the one that it writes. */
    static final int NEWEST = STEPS.size();

    /** What frontends tell each other. None of it is part of a state, a backup or a format. */
    static final List<CatalogTable> SHARING = List.of(
            table("commits")
                    .column("number", ID)
                    .column("token", BIGINT)
                    .optional("touched", TEXT)
                    .key("number"),
            table("frontends")
                    .column("id", WORD)
                    .column("slot", INT)
                    .column("address", TEXT)
                    .column("version", TEXT)
                    .column("joined_at", BIGINT)
                    .column("leads", BOOLEAN)
                    .column("beat", BIGINT)
                    .column("seen_commit", BIGINT)
                    .column("pinned_commit", BIGINT)
                    .key("id"),
            table("adjustments")
                    .column("number", ID)
                    .column("kind", WORD)
                    .column("name", WORD)
                    .optional("setting", TEXT)
                    .key("number"),
            table("mail")
                    .column("id", WORD)
                    .column("recipient", WORD)
                    .column("sender", WORD)
                    .column("question", BLOB)
                    .optional("answer", BLOB)
                    .key("id", "recipient"),
            table("claims")
                    .column("place", BIGINT)
                    .column("frontend", TEXT)
                    .column("number", BIGINT)
                    .column("table_id", BIGINT)
                    .column("mode", TEXT));

    private CatalogFormats() {}
}
