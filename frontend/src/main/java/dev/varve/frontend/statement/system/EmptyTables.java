package dev.varve.frontend.statement.system;

import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** System tables about things that Varve has none of. Tools ask for them, and no rows is the true answer. */
final class EmptyTables {
    private static final String ENVIRONMENT = " CHARACTER_SET_CLIENT COLLATION_CONNECTION DATABASE_COLLATION";
    private static final String TYPE =
            " DATA_TYPE CHARACTER_MAXIMUM_LENGTH CHARACTER_OCTET_LENGTH NUMERIC_PRECISION NUMERIC_SCALE DATETIME_PRECISION"
                    + " CHARACTER_SET_NAME COLLATION_NAME DTD_IDENTIFIER";

    private static final Map<String, String> COLUMNS = Map.ofEntries(
            Map.entry(
                    "ROUTINES",
                    "SPECIFIC_NAME ROUTINE_CATALOG ROUTINE_SCHEMA ROUTINE_NAME ROUTINE_TYPE" + TYPE
                            + " ROUTINE_BODY ROUTINE_DEFINITION EXTERNAL_NAME"
                            + " EXTERNAL_LANGUAGE PARAMETER_STYLE IS_DETERMINISTIC SQL_DATA_ACCESS SQL_PATH SECURITY_TYPE CREATED LAST_ALTERED SQL_MODE"
                            + " ROUTINE_COMMENT DEFINER" + ENVIRONMENT),
            Map.entry(
                    "PARAMETERS",
                    "SPECIFIC_CATALOG SPECIFIC_SCHEMA SPECIFIC_NAME ORDINAL_POSITION PARAMETER_MODE PARAMETER_NAME"
                            + TYPE + " ROUTINE_TYPE"),
            Map.entry(
                    "TRIGGERS",
                    "TRIGGER_CATALOG TRIGGER_SCHEMA TRIGGER_NAME EVENT_MANIPULATION EVENT_OBJECT_CATALOG EVENT_OBJECT_SCHEMA EVENT_OBJECT_TABLE"
                            + " ACTION_ORDER ACTION_CONDITION ACTION_STATEMENT ACTION_ORIENTATION ACTION_TIMING ACTION_REFERENCE_OLD_TABLE"
                            + " ACTION_REFERENCE_NEW_TABLE ACTION_REFERENCE_OLD_ROW ACTION_REFERENCE_NEW_ROW CREATED SQL_MODE DEFINER"
                            + ENVIRONMENT),
            Map.entry("COLUMN_STATISTICS", "SCHEMA_NAME TABLE_NAME COLUMN_NAME HISTOGRAM"),
            Map.entry(
                    "FILES",
                    "FILE_ID FILE_NAME FILE_TYPE TABLESPACE_NAME TABLE_CATALOG TABLE_SCHEMA TABLE_NAME LOGFILE_GROUP_NAME"
                            + " LOGFILE_GROUP_NUMBER ENGINE FULLTEXT_KEYS DELETED_ROWS UPDATE_COUNT FREE_EXTENTS TOTAL_EXTENTS EXTENT_SIZE"
                            + " INITIAL_SIZE MAXIMUM_SIZE AUTOEXTEND_SIZE CREATION_TIME LAST_UPDATE_TIME LAST_ACCESS_TIME RECOVER_TIME"
                            + " TRANSACTION_COUNTER VERSION ROW_FORMAT TABLE_ROWS AVG_ROW_LENGTH DATA_LENGTH MAX_DATA_LENGTH INDEX_LENGTH"
                            + " DATA_FREE CREATE_TIME UPDATE_TIME CHECK_TIME CHECKSUM STATUS EXTRA"));

    private EmptyTables() {}

    static Stream<String> names() {
        return COLUMNS.keySet().stream();
    }

    static Optional<MemoryTable> table(String name) {
        return Optional.ofNullable(COLUMNS.get(name)).map(columns -> withColumns(columns.split(" ")));
    }

    static MemoryTable withColumns(String... names) {
        return new TableBuilder<String>().always(null, names).build(Stream.of());
    }
}
