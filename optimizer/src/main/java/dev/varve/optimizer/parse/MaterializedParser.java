package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.CalendarUnit;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Materializing;
import dev.varve.optimizer.statement.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the statements of materialized views and rollups, in the spellings of Doris and StarRocks. */
final class MaterializedParser {
    private final Tokens in;
    private boolean deferred;

    MaterializedParser(Tokens in) {
        this.in = in;
    }

    /** After CREATE MATERIALIZED VIEW. The clauses may come in any order. */
    Ddl create() {
        Ddl.CreateView.IfExists ifExists =
                in.accept("IF", "NOT", "EXISTS") ? Ddl.CreateView.IfExists.KEEP : Ddl.CreateView.IfExists.FAIL;
        TableName name = in.tableName();
        List<String> columns = in.at("(") ? in.parenthesizedList(this::column) : List.of();
        boolean bare = in.at("AS");
        Materialization.Refresh refresh = new Materialization.Always();
        List<Property> properties = new ArrayList<>();
        List<String> clauses = new ArrayList<>();
        String comment = "";
        while (!in.accept("AS")) {
            if (in.accept("COMMENT")) {
                comment = in.string();
            } else if (in.accept("BUILD")) {
                if (!acceptMoment()) {
                    throw in.unexpected();
                }
            } else if (in.accept("REFRESH")) {
                refresh = refresh();
            } else if (in.accept("PROPERTIES")) {
                properties.addAll(in.propertyList());
            } else {
                clauses.add(layout());
            }
        }
        Lexeme first = in.peek();
        in.actions().wholeQuery(false);
        String sql = in.uncommentedFrom(first, token -> Optional.empty());
        if (in.accept("PROPERTIES")) {
            properties.addAll(in.propertyList());
        }
        return new Materializing.Create(
                new Ddl.CreateView(name, ifExists, columns, sql, null, null),
                refresh,
                deferred,
                properties,
                comment,
                String.join(" ", clauses),
                bare && properties.isEmpty());
    }

    private String column() {
        String name = in.name();
        in.refuseAny("a materialized view's column with", "COMMENT");
        return name;
    }

    private boolean acceptMoment() {
        deferred |= in.at("DEFERRED");
        return in.acceptAny("IMMEDIATE", "DEFERRED");
    }

    private String layout() {
        Lexeme first = in.peek();
        if (in.accept("PARTITION", "BY")) {
            if (in.at("(")) {
                in.parenthesizedList(in::expressionText);
            } else {
                in.list(in::expressionText);
            }
        } else if (in.accept("DISTRIBUTED", "BY")) {
            CreateTableParser.distribution(in);
        } else if (in.accept("ORDER", "BY") || in.accept("DUPLICATE", "KEY") || in.accept("KEY")) {
            in.names();
        } else {
            throw in.unexpected();
        }
        return in.uncommentedFrom(first, token -> Optional.empty());
    }

    /** Whatever method is named, a refresh computes only what has changed. */
    private Materialization.Refresh refresh() {
        acceptMoment();
        in.acceptAny("COMPLETE", "AUTO", "INCREMENTAL");
        if (in.accept("MANUAL") || in.accept("ON", "MANUAL")) {
            return new Materialization.Manual();
        } else if (in.accept("ON", "SCHEDULE")) {
            in.expect("EVERY");
            int count = count();
            CalendarUnit unit = unit();
            return new Materialization.Every(count, unit, in.accept("STARTS") ? time() : null);
        } else if (!in.accept("ON", "COMMIT")
                && in.acceptAny("ASYNC", "SCHEDULE")
                && (in.at("START") || in.at("EVERY"))) {
            LocalDateTime start = in.accept("START") ? in.parenthesized(this::time) : null;
            in.expect("EVERY", "(", "INTERVAL");
            Materialization.Every every = new Materialization.Every(count(), unit(), start);
            in.expect(")");
            return every;
        }
        return new Materialization.Always();
    }

    private int count() {
        long count = in.unsignedLong();
        if (count < 1 || count > 1_000_000) {
            throw ErrorCode.INVALID.error("The interval of a refresh must be from 1 to 1000000");
        }
        return (int) count;
    }

    private CalendarUnit unit() {
        Lexeme word = in.peek();
        return CalendarUnit.named(in.word()).orElseThrow(() -> in.errorAt(word));
    }

    private LocalDateTime time() {
        return new Assignment("START", DataType.datetime(0), false, ZoneOffset.UTC)
                .convert(Value.of(in.string()), 1)
                .asDateTime()
                .toLocalDateTime();
    }

    /** After REFRESH. It always covers the whole view, and returns when it is done. */
    Ddl refreshView() {
        if (!in.accept("MATERIALIZED", "VIEW")) {
            throw VarveException.notSupported("REFRESH " + in.word());
        }
        TableName view = in.tableName();
        while (!in.atStatementEnd()) {
            if (in.acceptAny("PARTITION", "PARTITIONS")) {
                partitions();
            } else if (in.accept("WITH", "PRIORITY")) {
                in.unsignedLong();
            } else if (!in.acceptAny("FORCE", "COMPLETE", "AUTO")
                    && !in.accept("WITH", "SYNC", "MODE")
                    && !in.accept("WITH", "ASYNC", "MODE")) {
                throw in.unexpected();
            }
        }
        return new Materializing.Refresh(view);
    }

    private void partitions() {
        if (in.accept("START")) {
            in.parenthesized(in::expressionText);
            in.expect("END");
            in.parenthesized(in::expressionText);
        } else {
            in.parenthesizedList(in::expressionText);
        }
    }

    /** After ALTER MATERIALIZED VIEW. */
    Ddl alter() {
        TableName view = in.tableName();
        in.refuseAny("ALTER MATERIALIZED VIEW ...", "SWAP", "REPLACE", "ADD", "DROP");
        String verb = in.word();
        return new Materializing.Alter(
                view,
                switch (verb) {
                    case "RENAME" -> {
                        in.accept("TO");
                        yield new Materializing.Rename(in.name());
                    }
                    case "REFRESH" -> new Materializing.SetRefresh(refresh());
                    case "SET" -> new Materializing.SetViewProperties(in.propertyList());
                    case "ACTIVE", "INACTIVE" -> new Materializing.SetActive(verb.equals("ACTIVE"));
                    default -> throw in.errorAt(in.last());
                });
    }

    /** After DROP MATERIALIZED VIEW. A view that is named with its table is in that table's database. */
    Ddl drop() {
        boolean ifExists = in.accept("IF", "EXISTS");
        TableName view = in.tableName();
        TableName named = in.accept("ON") ? new TableName(in.tableName().database(), view.name()) : view;
        in.accept("FORCE");
        return new Materializing.Drop(view.database() == null ? named : view, ifExists);
    }

    /** An action of ALTER TABLE, if it is one about rollups. A column may be called ROLLUP too. */
    Optional<Ddl> rollups(TableName table) {
        if (in.peek(2).isName() && in.peek(3).is("(") && in.peek(4).isName() && in.accept("ADD", "ROLLUP")) {
            return Optional.of(new Materializing.AddRollups(table, in.list(() -> {
                in.accept("ADD", "ROLLUP");
                return rollup();
            })));
        } else if (in.peek(2).isName() && in.accept("DROP", "ROLLUP")) {
            return Optional.of(new Materializing.DropRollups(table, in.list(() -> {
                in.accept("DROP", "ROLLUP");
                return in.name();
            })));
        }
        return Optional.empty();
    }

    /** Its key, its origin and its properties only concern layout. */
    Materializing.Rollup rollup() {
        Materializing.Rollup rollup = new Materializing.Rollup(in.name(), in.names());
        if (in.accept("DUPLICATE", "KEY")) {
            in.names();
        }
        if (in.accept("FROM")) {
            in.name();
        }
        if (in.accept("PROPERTIES")) {
            in.propertyList();
        }
        return rollup;
    }

    /** After TRACE. */
    Statement trace() {
        if (!in.accept("REASON", "MV") && !in.accept("LOGS", "MV")) {
            throw VarveException.notSupported("TRACE, other than TRACE REASON MV");
        }
        return new Statement.TraceViews(in.actions().wholeQuery(false));
    }
}
