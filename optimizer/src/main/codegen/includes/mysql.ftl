<#--
  MySQL's productions. Calcite's template supplies WITH, set operations, windows, ORDER BY and LIMIT; the build
  renames the template's own SqlSelect, LeafQueryOrExpr, Expression and ParenthesizedExpression, so that it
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
    |
        <TABLE> { query = actions().wholeTable(); }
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
            actions().qualify(), null, null, null, null);
    }
}

JAVACODE SqlNode TableReferences() {
    return actions().tables();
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
