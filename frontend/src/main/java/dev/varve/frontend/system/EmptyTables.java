package dev.varve.frontend.system;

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

    private static final Map<String, String> COLUMNS = Map.of(
            "VIEWS",
                    "TABLE_CATALOG TABLE_SCHEMA TABLE_NAME VIEW_DEFINITION CHECK_OPTION IS_UPDATABLE DEFINER SECURITY_TYPE CHARACTER_SET_CLIENT COLLATION_CONNECTION",
            "ROUTINES",
                    "SPECIFIC_NAME ROUTINE_CATALOG ROUTINE_SCHEMA ROUTINE_NAME ROUTINE_TYPE" + TYPE
                            + " ROUTINE_BODY ROUTINE_DEFINITION EXTERNAL_NAME"
                            + " EXTERNAL_LANGUAGE PARAMETER_STYLE IS_DETERMINISTIC SQL_DATA_ACCESS SQL_PATH SECURITY_TYPE CREATED LAST_ALTERED SQL_MODE"
                            + " ROUTINE_COMMENT DEFINER" + ENVIRONMENT,
            "PARAMETERS",
                    "SPECIFIC_CATALOG SPECIFIC_SCHEMA SPECIFIC_NAME ORDINAL_POSITION PARAMETER_MODE PARAMETER_NAME"
                            + TYPE + " ROUTINE_TYPE",
            "TRIGGERS",
                    "TRIGGER_CATALOG TRIGGER_SCHEMA TRIGGER_NAME EVENT_MANIPULATION EVENT_OBJECT_CATALOG EVENT_OBJECT_SCHEMA EVENT_OBJECT_TABLE"
                            + " ACTION_ORDER ACTION_CONDITION ACTION_STATEMENT ACTION_ORIENTATION ACTION_TIMING ACTION_REFERENCE_OLD_TABLE"
                            + " ACTION_REFERENCE_NEW_TABLE ACTION_REFERENCE_OLD_ROW ACTION_REFERENCE_NEW_ROW CREATED SQL_MODE DEFINER"
                            + ENVIRONMENT,
            "EVENTS",
                    "EVENT_CATALOG EVENT_SCHEMA EVENT_NAME DEFINER TIME_ZONE EVENT_BODY EVENT_DEFINITION EVENT_TYPE EXECUTE_AT INTERVAL_VALUE"
                            + " INTERVAL_FIELD SQL_MODE STARTS ENDS STATUS ON_COMPLETION CREATED LAST_ALTERED LAST_EXECUTED EVENT_COMMENT ORIGINATOR"
                            + ENVIRONMENT,
            "REFERENTIAL_CONSTRAINTS",
                    "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME UNIQUE_CONSTRAINT_CATALOG UNIQUE_CONSTRAINT_SCHEMA"
                            + " UNIQUE_CONSTRAINT_NAME MATCH_OPTION UPDATE_RULE DELETE_RULE TABLE_NAME REFERENCED_TABLE_NAME",
            "TABLE_PRIVILEGES", "GRANTEE TABLE_CATALOG TABLE_SCHEMA TABLE_NAME PRIVILEGE_TYPE IS_GRANTABLE",
            "COLUMN_PRIVILEGES",
                    "GRANTEE TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME PRIVILEGE_TYPE IS_GRANTABLE");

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
