package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A leaf of Calcite's tree that holds {@link Syntax}. The binder reads it; Calcite's validator never does. */
public final class SyntaxNode extends SqlCall {
    private static final SqlOperator MYSQL = new SqlSpecialOperator("MYSQL", SqlKind.OTHER);

    private final Syntax syntax;

    public SyntaxNode(Syntax syntax) {
        super(SqlParserPos.ZERO);
        this.syntax = syntax;
    }

    /** The syntax in a node. The template allows a few forms that MySQL does not, and they end here. */
    public static Syntax unwrap(SqlNode node) {
        if (node instanceof SyntaxNode leaf) {
            return leaf.syntax;
        }
        throw ErrorCode.SYNTAX.error("You have an error in your SQL syntax near '" + node.getKind() + "'");
    }

    @Override
    public SqlOperator getOperator() {
        return MYSQL;
    }

    @Override
    public List<SqlNode> getOperandList() {
        return List.of();
    }

    @Override
    public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
        writer.literal(syntax.toString());
    }
}
