"""Whether a query's rows are the strict executor's answer."""

from collections import Counter
from datetime import date, datetime, time
from decimal import Decimal

from tablelogic.language.matching import text_key
from tablelogic.language.operators import Kind
from tablelogic.tables.time_values import NO_YEAR, Date


def comparable(value):
    if isinstance(value, Date):
        return value.start
    if isinstance(value, time):
        return datetime.combine(date(NO_YEAR, 1, 1), value)
    if isinstance(value, date) and not isinstance(value, datetime):
        return datetime.combine(value, time())
    if isinstance(value, Decimal | float | int):
        return float(f"{float(value):.7g}") if abs(value) > 1e-12 else 0
    return text_key(value) if isinstance(value, str) else value


def assert_agree(root, evaluator, fetched):
    answer, kind = evaluator.evaluate(root), root.operator.result
    if kind is Kind.CLAIM:
        assert fetched == [(answer,)]
        assert fetched[0][0] is answer
    elif kind is Kind.VALUE:
        found = {comparable(value) for (value,) in fetched if value is not None}
        assert found == set(map(comparable, answer.options))
    else:
        columns = [evaluator.column(root, name) for name in evaluator.header(root)]
        expected = Counter(tuple(comparable(column.values[row]) for column in columns) for row in answer)
        assert Counter(tuple(map(comparable, row)) for row in fetched) == expected
