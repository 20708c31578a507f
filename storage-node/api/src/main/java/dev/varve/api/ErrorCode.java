package dev.varve.api;

/** Every error a client can see, with MySQL's number and SQLSTATE. Sorted by number. */
public enum ErrorCode {
    DATABASE_EXISTS(1007, "HY000"),
    CANNOT_DROP_DATABASE(1008, "HY000"),
    STORAGE_FAILURE(1030, "HY000", Kind.RESOURCES),
    OUT_OF_RESOURCES(1041, "HY000", Kind.RESOURCES),
    BAD_HANDSHAKE(1043, "08S01"),
    DATABASE_ACCESS_DENIED(1044, "42000"),
    ACCESS_DENIED(1045, "28000"),
    NO_DATABASE_SELECTED(1046, "3D000"),
    UNKNOWN_COMMAND(1047, "08S01"),
    NULL_NOT_ALLOWED(1048, "23000"),
    UNKNOWN_DATABASE(1049, "42000"),
    TABLE_EXISTS(1050, "42S01"),
    CANNOT_DROP_TABLE(1051, "42S02"),
    AMBIGUOUS_COLUMN(1052, "23000"),
    SHUTTING_DOWN(1053, "08S01", Kind.RESOURCES),
    UNKNOWN_COLUMN(1054, "42S22"),
    NAME_TOO_LONG(1059, "42000"),
    DUPLICATE_COLUMN(1060, "42S21"),
    DUPLICATE_KEY(1062, "23000"),
    SYNTAX(1064, "42000"),
    EMPTY_QUERY(1065, "42000"),
    INVALID_DEFAULT(1067, "42000"),
    MULTIPLE_PRIMARY_KEYS(1068, "42000"),
    UNKNOWN_KEY_COLUMN(1072, "42000"),
    COLUMN_TOO_LONG(1074, "42000"),
    UNKNOWN_THREAD(1094, "HY000"),
    WRONG_DATABASE_NAME(1102, "42000"),
    WRONG_TABLE_NAME(1103, "42000"),
    /** A user's mistake for which MySQL has no number. */
    INVALID(1105, "HY000"),
    INTERNAL(1105, "HY000", Kind.INTERNAL),
    COLUMN_NAMED_TWICE(1110, "42000"),
    TOO_MANY_COLUMNS(1117, "HY000"),
    VALUE_COUNT_MISMATCH(1136, "21S01"),
    UNKNOWN_TABLE(1146, "42S02"),
    PACKET_TOO_LARGE(1153, "08S01"),
    WRONG_COLUMN_NAME(1166, "42000"),
    COMMIT_OUTCOME_UNKNOWN(1180, "HY000", Kind.RESOURCES),
    UNKNOWN_VARIABLE(1193, "HY000"),
    CONFLICT(1213, "40001"),
    WRONG_VARIABLE_VALUE(1231, "42000"),
    NOT_SUPPORTED(1235, "42000"),
    READ_ONLY_VARIABLE(1238, "HY000"),
    OUT_OF_RANGE(1264, "22003"),
    DATA_TRUNCATED(1265, "01000"),
    BAD_TEMPORAL_VALUE(1292, "22007"),
    UNKNOWN_TIME_ZONE(1298, "HY000"),
    INVALID_CHARACTERS(1300, "HY000"),
    INTERRUPTED(1317, "70100"),
    NO_DEFAULT(1364, "HY000"),
    BAD_VALUE(1366, "HY000"),
    DATA_TOO_LONG(1406, "22001"),
    SCALE_TOO_BIG(1425, "42000"),
    PRECISION_TOO_BIG(1426, "42000"),
    SCALE_ABOVE_PRECISION(1427, "42000"),
    PARTITION_RANGE_OVERLAP(1493, "HY000"),
    PARTITION_VALUE_REPEATED(1495, "HY000"),
    TOO_MANY_PARTITIONS(1499, "HY000"),
    PARTITION_COLUMN_NOT_IN_KEY(1503, "HY000"),
    PARTITION_CHANGE_ON_UNPARTITIONED(1505, "HY000"),
    CANNOT_DROP_PARTITION(1507, "HY000"),
    DUPLICATE_PARTITION_NAME(1517, "HY000"),
    NO_PARTITION_FOR_VALUE(1526, "HY000"),
    PARTITION_COLUMN_TYPE(1659, "HY000"),
    UNKNOWN_PARTITION(1735, "HY000"),
    PARTITION_CLAUSE_ON_UNPARTITIONED(1747, "HY000"),
    ROW_OUTSIDE_NAMED_PARTITIONS(1748, "HY000"),
    READ_ONLY_TRANSACTION(1792, "25006"),
    INVALID_JSON(3140, "22032");

    /** Whose fault an error is. Only INTERNAL errors are logged with a stack trace. */
    public enum Kind {
        USER,
        RESOURCES,
        INTERNAL
    }

    private final int number;
    private final String sqlState;
    private final Kind kind;

    ErrorCode(int number, String sqlState) {
        this(number, sqlState, Kind.USER);
    }

    ErrorCode(int number, String sqlState, Kind kind) {
        this.number = number;
        this.sqlState = sqlState;
        this.kind = kind;
    }

    public int number() {
        return number;
    }

    public String sqlState() {
        return sqlState;
    }

    public Kind kind() {
        return kind;
    }

    public VarveException error(String message) {
        return new VarveException(this, message, null);
    }

    public VarveException error(String message, Throwable cause) {
        return new VarveException(this, message, cause);
    }
}
