package dev.varve.api.type;

/** The families of SQL types. */
public enum TypeKind {
    /** The type of a bare NULL. No column has it. */
    NULL,
    /** MySQL's TINYINT(1): an 8-bit integer. */
    BOOLEAN,
    TINYINT,
    SMALLINT,
    MEDIUMINT,
    INT,
    BIGINT,
    LARGEINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    CHAR,
    VARCHAR,
    TEXT,
    VARBINARY,
    BLOB,
    DATE,
    DATETIME,
    /** Stored in UTC, read and written in the session's zone. */
    TIMESTAMP,
    TIME,
    JSON;

    public boolean isInteger() {
        return compareTo(BOOLEAN) >= 0 && compareTo(LARGEINT) <= 0;
    }

    public boolean isNumeric() {
        return isInteger() || this == DECIMAL || this == FLOAT || this == DOUBLE;
    }

    public boolean isText() {
        return this == CHAR || this == VARCHAR || this == TEXT;
    }

    public boolean isBinary() {
        return this == VARBINARY || this == BLOB;
    }

    public boolean hasDate() {
        return this == DATE || this == DATETIME || this == TIMESTAMP;
    }
}
