"""Compiles a form to a query. The strict evaluator supplies each node's type, and raises the form's errors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, Literal, assert_never

from sqlglot import exp

from tablelogic.engines.syntax import (
    both,
    column,
    constant,
    count_distinct,
    count_rows,
    for_all,
    is_empty,
    is_filled,
    named,
    ordered,
    rank,
    scalar,
    select_from,
    where,
)
from tablelogic.execution.arithmetic import MIN_CORRELATED_ROWS, MIN_TREND_ROWS, TREND_RHO
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.execution.values import NUMBERS, TEXTS, Values, filter_values, to_common_type
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Kind, Quotient, Relation
from tablelogic.sql import statistics
from tablelogic.sql.columns import AMOUNTS, ColumnTerms
from tablelogic.sql.connection import TABLE_NAME
from tablelogic.sql.steps import Steps
from tablelogic.sql.terms import (
    Accuracy,
    Term,
    among,
    cast_to_common_type,
    compare,
    compare_each,
    literal_term,
    over_ties,
)
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.typed_table import Digits, digits_of


class Compiler:
    """Compiles rows to a SELECT without a select list, a value to a `Term`, and a claim to a condition.

    A condition is NULL where a side has no value. Nothing negates one, so the outermost COALESCE is enough.
    """

    def __init__(self, root: Node, evaluator: StrictEvaluator) -> None:
        evaluator.evaluate(root)
        self._root, self._evaluator = root, evaluator
        self._uses = Counter(argument for node in root.calls() for argument in node.args)
        self._compiled: dict[Node, Any] = {}
        self._columns, self._steps = ColumnTerms(evaluator), Steps()

    def query(self) -> exp.Select:
        root, result = self._root, self._compile(self._root)
        if root.operator.result is Kind.CLAIM:
            query = exp.select(named(exp.Coalesce(this=result, expressions=[exp.false()]), "holds"))
        elif root.operator.result is Kind.ROWS:
            cells = [self._columns.term(root, text) for text in self._evaluator.header(root)]
            query = result.select(*map(self._columns.aliased, cells))
        elif result.ties:
            query = result.tied_values()
        elif isinstance(result.expression, exp.Subquery):
            query = result.expression.this
        else:
            query = exp.select(named(result.expression, root.text))
        return self._steps.prepend_to(query)

    def _compile(self, node: Node) -> Any:
        if not node.args:
            return select_from(TABLE_NAME)
        if node not in self._compiled:
            result = self._translate(node)
            if self._uses[node] > 1 and node.operator.result is Kind.ROWS:
                result = self._steps.rows(node, result)
            elif self._uses[node] > 1 and node.operator.result is Kind.VALUE:
                result = self._steps.value(node, result)
            self._compiled[node] = result
        result = self._compiled[node]
        return result if isinstance(result, Term) else result.copy()

    def _translate(self, node: Node) -> Any:
        match family := node.operator.family:
            case Family.AND:
                return both(*map(self._compile, node.args))
            case Family.COMPARE:
                return self._comparison(node)
            case Family.ONLY:
                return scalar(self._compile(node.rows), count_rows()).eq(1)
            case Family.ALL:
                return scalar(self._compile(node.rows), for_all(self._matches(node)))
            case Family.MOST:
                matches = exp.Filter(this=count_rows(), expression=exp.Where(this=self._matches(node)))
                filled = exp.Count(this=self._own_cell(node).expression.copy())
                return scalar(self._compile(node.rows), exp.GT(this=constant(2) * matches, expression=filled))
            case Family.TREND:
                return self._trend(node)
            case Family.FILTER:
                return where(self._compile(node.rows), self._matches(node))
            case Family.FILTER_IN:
                return where(self._compile(node.rows), self._is_member(node))
            case Family.FILTER_EMPTY:
                return where(self._compile(node.rows), is_empty(self._own_cell(node).expression))
            case Family.FILTER_FILLED:
                return where(self._compile(node.rows), is_filled(self._own_cell(node).expression))
            case Family.FILTER_ALL | Family.PERIOD:
                return self._compile(node.rows)
            case Family.EXTREME_ROW | Family.TOP:
                return self._ranked_rows(node)
            case Family.GROUP:
                return self._groups(node)
            case Family.COUNT:
                return self._term(node, scalar(self._compile(node.rows), count_rows()))
            case Family.DISTINCT:
                return self._term(node, scalar(self._compile(node.rows), count_distinct(self._own_cell(node).key)))
            case Family.HOP:
                cell, rows = self._narrowed(node, self._own_cell(node)), self._compile(node.rows)
                if len(self._evaluator.rows(node.rows)) > 1:
                    return replace(cell, ties=rows)
                return cell.with_expression(scalar(rows, cell.expression))
            case Family.EXTREME:
                cell = self._own_cell(node)
                extreme = _extreme(node, self._compile(node.rows), cell.expression)
                return self._narrowed(node, cell).with_expression(extreme)
            case Family.SUM | Family.AVG | Family.MEDIAN:
                found = statistics.aggregate(family, self._own_cell(node), self._evaluator.evaluate(node).options)
                return found.with_expression(scalar(self._compile(node.rows), found.expression))
            case Family.CORRELATION:
                first, second = self._own_cell(node), self._columns.term(node.rows, node.field("other").text)
                return statistics.correlation(self._compile(node.rows), first, second, MIN_CORRELATED_ROWS)
            case Family.DIFF | Family.SHARE | Family.RATIO | Family.CHANGE:
                return self._arithmetic(node, family)
            case _:
                assert_never(family)

    def _own_cell(self, node: Node) -> Term:
        return self._columns.term(node.rows, node.column)

    def _term(self, node: Node, expression: exp.Expr) -> Term:
        values = self._evaluator.evaluate(node)
        return Term(expression, values.column, digits_of(values.options))

    def _narrowed(self, node: Node, cell: Term) -> Term:
        """Give the term the digits of the cells that the node picks, which may be far fewer than their column's."""
        if cell.column.type not in AMOUNTS:
            return cell
        whole = digits_of(self._evaluator.evaluate(node).options).whole
        return replace(cell, digits=Digits(whole, cell.digits.scale))

    def _groups(self, node: Node) -> exp.Select:
        by, statistic = self._columns.term(node.rows, node.by), self._columns.statistic(node)
        shown = by.with_expression(exp.Min(this=by.expression.copy())) if by.accuracy is Accuracy.INEXACT else by
        rows = where(self._compile(node.rows), is_filled(self._columns.reference(by.column)))
        return self._steps.groups(node, rows.select(*map(self._columns.aliased, (shown, statistic))).group_by(by.key))

    def _ranked_rows(self, node: Node) -> exp.Select:
        rows, key = self._steps.rows(node.rows, self._compile(node.rows)), self._own_cell(node).key
        bound = _extreme(node, rows, key)
        if node.family is Family.EXTREME_ROW:
            return where(rows, key.eq(bound))
        rows = self._steps.rows(node, where(rows, key >= bound if node.direction > 0 else key <= bound))
        return where(rows, scalar(rows, count_rows()).eq(node.rank))

    def _trend(self, node: Node) -> exp.Expr:
        by, cell = self._columns.term(node.rows, node.by), self._own_cell(node)
        rows = where(self._compile(node.rows), is_filled(by.expression), is_filled(cell.expression))
        ranks = rows.select(named(rank(by.key), "position"), named(rank(cell.key), "rank"))
        position, ranked = Term(column("position"), NUMBERS), Term(column("rank"), NUMBERS)
        rows = self._steps.add("ranks", ranks).having(count_distinct(position.expression).eq(count_rows()))
        rho = statistics.correlation(rows, position, ranked, MIN_TREND_ROWS, are_filled=True)
        relation = Relation.GREATER_EQ if node.direction > 0 else Relation.LESS_EQ
        return compare(rho, relation, literal_term(node.direction * TREND_RHO, NUMBERS))

    def _matches(self, node: Node) -> exp.Expr:
        cell, wanted = self._own_cell(node), self._evaluator.evaluate(node.value)
        if isinstance(wanted, Values) and wanted.column.type is cell.column.type:
            return compare(cell, node.relation, self._compile(node.value))
        options = filter_values(node, cell.column, wanted, ordered=False)
        return compare_each(cell, node.relation, options, "" if node.value.args else wanted)

    def _is_member(self, node: Node) -> exp.Expr:
        cell, members = self._own_cell(node), []
        for member in dict.fromkeys(node.values):
            wanted = self._evaluator.evaluate(member)
            if isinstance(wanted, Values) and wanted.column.type is cell.column.type:
                members.append(self._compile(member))
            elif len(options := set(filter_values(node, cell.column, wanted, ordered=False))) == 1:
                members.append(literal_term(options.pop(), cell.column, "" if member.args else wanted))
        return among(cell, members) if members else exp.Null()

    def _comparison(self, node: Node) -> exp.Expr:
        relation: Relation = Relation.EQ if node.relation is Relation.ROUND_EQ else node.relation
        left, right = node.args
        if right.args and not left.args:
            left, right, relation = right, left, relation.opposite
        lefts, rights, typed = self._operands(node, left, right)
        if typed is TEXTS:
            return self._comparison_of_spellings(node, lefts, rights)
        first, second = self._side(left, lefts, typed), self._side(right, rights, typed)
        if node.relation is Relation.ROUND_EQ and not right.args and rights and isinstance(rights[0], Decimal):
            first = first.rounded(-int(rights[0].as_tuple().exponent))
        return compare(first, relation, second)

    def _operands(self, node: Node, left: Node, right: Node) -> tuple[Sequence[Any], Sequence[Any], Column]:
        return to_common_type(node, self._evaluator.evaluate(left), self._evaluator.evaluate(right), ordered=False)

    def _comparison_of_spellings(self, node: Node, lefts: Sequence[str], rights: Sequence[str]) -> exp.Expr:
        """Compare values of two types by their spelling, which the typed table keeps only for texts."""
        relation = Relation.NOT_EQ if node.relation is Relation.NOT_EQ else Relation.EQ
        for side, others in ((node.left, rights), (node.right, lefts)):
            if self._evaluator.evaluate(side).column.type is ColumnType.TEXT:
                term = self._compile(side)
                return over_ties(term, compare_each(replace(term, ties=None), relation, others))
        return exp.Boolean(this=self._evaluator.evaluate(node))

    def _side(self, side: Node, options: Sequence[Any], typed: Column) -> Term:
        if side.args:
            return self._compile(side)
        return literal_term(options[0], typed, side.text) if options else Term(exp.Null(), typed)

    def _arithmetic(self, node: Node, family: Quotient | Literal[Family.DIFF]) -> Term:
        values = self._evaluator.evaluate(node)
        lefts, rights, typed = self._operands(node, node.left, node.right)
        left, right = self._side(node.left, lefts, typed), self._side(node.right, rights, typed)
        order = -1 if node.right.args and not node.left.args else 1  # a literal says how finely dates are compared
        if (pair := cast_to_common_type(*(left, right)[::order])) is None or typed.type is ColumnType.TEXT:
            return Term(exp.Null(), values.column)
        left, right = pair[::order]
        if family is Family.DIFF and left.is_constant and right.is_constant:
            return literal_term(values.options[0], values.column)  # small integers would overflow
        has_ties = bool(left.ties or right.ties)
        if family is Family.DIFF and not has_ties:
            return statistics.difference(left, right, values)
        rows, left, right = self._steps.operands(_operand_names(family), left, right)
        if family is Family.DIFF:
            return replace(statistics.difference(left, right, values), ties=rows)
        found, is_defined = statistics.quotient(family, left, right, values)
        if has_ties:
            return replace(found, ties=where(rows, scalar(rows, for_all(is_defined))))
        return found.with_expression(scalar(where(rows, is_defined), found.expression))


def _operand_names(family: Quotient | Literal[Family.DIFF]) -> tuple[str, str]:
    match family:
        case Family.DIFF:
            return "first", "second"
        case Family.SHARE:
            return "part", "whole"
        case Family.RATIO:
            return "numerator", "denominator"
        case Family.CHANGE:
            return "old", "new"
        case _:
            assert_never(family)


def _extreme(node: Node, rows: exp.Select, key: exp.Expr) -> exp.Expr:
    """Return a subquery for the key at the node's rank."""
    if node.rank == 1:
        return scalar(rows, (exp.Max if node.direction > 0 else exp.Min)(this=key.copy()))
    return scalar(rows.order_by(ordered(key, node.direction)).limit(1).offset(node.rank - 1), key)
