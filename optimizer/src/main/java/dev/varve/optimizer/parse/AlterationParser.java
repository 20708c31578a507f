package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.optimizer.statement.Alteration;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.TableName;
import java.util.ArrayList;
import java.util.List;

/** Reads the actions of ALTER TABLE that change columns, the comment or the name. */
final class AlterationParser {
    private static final String[] OTHER_PARTS = {
        "INDEX",
        "KEY",
        "PRIMARY",
        "UNIQUE",
        "FOREIGN",
        "CONSTRAINT",
        "CHECK",
        "FULLTEXT",
        "SPATIAL",
        "PARTITION",
        "PARTITIONS"
    };

    private final Tokens in;
    private final List<Alteration> alterations = new ArrayList<>();

    AlterationParser(Tokens in) {
        this.in = in;
    }

    Ddl alterations(TableName table) {
        do {
            action();
        } while (in.accept(","));
        return new Ddl.AlterTable(table, alterations);
    }

    private void action() {
        String verb = in.word();
        in.refuseAny("ALTER TABLE ... " + verb, OTHER_PARTS);
        if (in.peek(1).isName() && in.peek(2).is("(")) {
            in.refuseAny("ALTER TABLE ... " + verb, "ROLLUP");
        }
        switch (verb) {
            case "ADD" -> add();
            case "DROP" -> alterations.add(new Alteration.DropColumn(columnName()));
            case "CHANGE" -> alterations.add(new Alteration.ChangeColumn(columnName(), column(), place()));
            case "MODIFY" -> alterations.add(modify());
            case "ALTER" -> alterations.add(setDefault(columnName()));
            case "RENAME" -> alterations.add(rename());
            case "COMMENT" -> {
                in.accept("=");
                alterations.add(new Alteration.SetComment(in.string()));
            }
            case "ALGORITHM", "LOCK" -> {
                // Every alteration is instant and blocks nothing, which is the most that these can ask for.
                in.accept("=");
                in.word();
            }
            default ->
                throw VarveException.notSupported("ALTER TABLE ... " + verb
                        + (in.peek().type == Lexeme.Type.RESERVED_WORD ? " " + in.word() : ""));
        }
    }

    private void add() {
        in.accept("COLUMN");
        if (in.at("(")) {
            in.parenthesizedList(this::column)
                    .forEach(column ->
                            alterations.add(new Alteration.AddColumn(column, new Alteration.Place(false, null))));
        } else {
            alterations.add(new Alteration.AddColumn(column(), place()));
        }
    }

    private Alteration modify() {
        if (in.peek(1).type == Lexeme.Type.STRING && in.accept("COMMENT")) {
            return new Alteration.SetComment(in.string());
        }
        in.accept("COLUMN");
        CreateTable.ColumnSpec column = column();
        return new Alteration.ChangeColumn(column.name(), column, place());
    }

    private Alteration setDefault(String column) {
        if (in.accept("DROP", "DEFAULT")) {
            return new Alteration.SetDefault(column, new Column.Default.None());
        }
        in.expect("SET");
        in.refuseAny("ALTER COLUMN ... SET", "VISIBLE", "INVISIBLE");
        in.expect("DEFAULT");
        return new Alteration.SetDefault(column, new ColumnParser(in).defaultValue(""));
    }

    private Alteration rename() {
        if (in.accept("COLUMN")) {
            String name = in.name();
            in.accept("TO");
            return new Alteration.RenameColumn(name, in.name());
        }
        in.acceptAny("TO", "AS");
        return new Alteration.RenameTo(in.tableName());
    }

    private String columnName() {
        in.accept("COLUMN");
        return in.name();
    }

    private CreateTable.ColumnSpec column() {
        return new ColumnParser(in).column(name -> {
            throw VarveException.notSupported("changing the key of a table");
        });
    }

    private Alteration.Place place() {
        return new Alteration.Place(in.accept("FIRST"), in.accept("AFTER") ? in.name() : null);
    }
}
