<#--
  MySQL's productions. Calcite's template supplies WITH, set operations, joins, windows, ORDER BY and LIMIT; the build
  renames the template's own SqlSelect, LeafQueryOrExpr, TableRef1, Expression and ParenthesizedExpression, so that it
  calls these instead. Whatever turns on words that MySQL does not reserve is read by GrammarActions.
-->

JAVACODE GrammarActions actions() {
    return ((GrammarActions.Source) token_source).actions();
}

SqlNode LeafQueryOrExpr(ExprContext exprContext) :
{
    final SqlNode query;
}
{
    (
        query = SqlSelect()
    |
        query = ParenthesizedExpression(ExprContext.ACCEPT_QUERY)
    |
        <VALUES> { query = actions().rows(); }
    )
    { return query; }
}

SqlNode ParenthesizedExpression(ExprContext exprContext) :
{
    final SqlNode query;
}
{
    <LPAREN> { actions().enter(); }
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { actions().lockingClause(); }
    <RPAREN> { actions().leave(); }
    { return query; }
}

SqlSelect SqlSelect() :
{
    final SqlNodeList keywords;
    final SqlNodeList items;
    SqlNode from = null;
    SqlNode where = null;
    SqlNodeList groupBy = null;
    SqlNode having = null;
    SqlNodeList windows = null;
}
{
    <SELECT> {
        keywords = actions().selectOptions();
        items = actions().selectItems();
    }
    [ <FROM> from = TableReferences() ]
    [ where = Where() ]
    [ <GROUP> <BY> { groupBy = actions().groupItems(); } ]
    [ having = Having() ]
    [ windows = Window() ]
    {
        return new SqlSelect(SqlParserPos.ZERO, keywords, items, from, where, groupBy, having, windows,
            null, null, null, null, null);
    }
}

/** A comma binds less tightly than JOIN. */
SqlNode TableReferences() :
{
    SqlNode left;
    SqlNode right;
}
{
    left = JoinedTable()
    (
        LOOKAHEAD(1)
        <COMMA> right = JoinedTable() {
            left = new SqlJoin(SqlParserPos.ZERO, left, SqlLiteral.createBoolean(false, SqlParserPos.ZERO),
                JoinType.COMMA.symbol(SqlParserPos.ZERO), right, JoinConditionType.NONE.symbol(SqlParserPos.ZERO), null);
        }
    )*
    { return left; }
}

SqlNode JoinedTable() :
{
    SqlNode table;
}
{
    table = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN)
    ( LOOKAHEAD(1) table = JoinTable(table) )*
    { return table; }
}

JoinType StraightJoin() :
{
}
{
    <STRAIGHT_JOIN> { return JoinType.INNER; }
}

SqlNode TableRef1(ExprContext exprContext) :
{
}
{
    ( <IDENTIFIER> | NonReservedKeyWord() | <LPAREN> | <MYSQL_TOKEN> )
    { return actions().tableFactor(); }
}

SqlNode Expression(ExprContext exprContext) :
{
}
{
    (
        <IDENTIFIER> | NonReservedKeyWord() | <LPAREN> | <MYSQL_TOKEN> | <LEFT> | <RIGHT> | <ROW>
    |   <UNSIGNED_INTEGER_LITERAL>
    )
    { return actions().expression(); }
}

SqlNode MySqlQuery() :
{
    final SqlNode query;
}
{
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { return query; }
}
